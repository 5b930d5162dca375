/** Words that set the task or hold a sentence together, and that slides leave out. */
export const EMPTY_WORDS = `explain describe following purpose role two three mean give briefly difference advantage benefit
  make provide cause need lead let use allow therefore thus hence whether once every only more most much not without again
  both all same take get go keep leave put become remain appear happen contain occur one other itself up out over off
  away across against until already also within onto per nearly almost whole able tend
  erklären erläutern beschreiben warum wozu folgenden zwei drei kurz dient aufgabe vorteil deshalb daher sodass nicht
  enthält enthalten bleibt bleiben lassen hält halten erzeugt führt entspricht gibt nahezu fast`;

/** A slide and a reference answer often say the same with another of these. Opposites are never in one group. */
export const SYNONYMS = [
  "lower low reduce decrease fall drop decline shrink less fewer smaller cut depress sinken senken verringern geringer weniger niedriger",
  "higher high raise increase rise grow greater larger bigger steigen steigern erhöhen höher größer wachsen",
  "prevent stop avoid block inhibit verhindern vermeiden",
  "remove eliminate entfernen beseitigen",
  "fast faster quick quickly quicker rapid rapidly sooner speed schnell schneller beschleunigen",
  "change alter vary modify ändern verändern",
  "protect shield guard schützen schutz",
  "begin start beginnen anfangen",
  "end finish terminate enden beenden",
  "calculate compute berechnen",
  "release secrete emit freisetzen abgeben",
  "identical equal gleich identisch",
  "plentiful abundant many reichlich",
  "expensive costly dear teuer",
  "buy bought purchase kaufen",
  "find found locate finden",
  "hide hidden conceal verbergen",
  "lose lost loss verlieren verlust",
  "space room platz raum",
  "route pathway path way weg",
];

/** Pairs of which a slide on the rival subject has the other. A word stands for its synonyms. */
export const OPPOSITES = `lower/higher above/below before/after early/late fast/slow cheap/expensive easy/hard simple/complex
  best/worst gain/lose buy/sell long/short large/small strong/weak hot/cold warm/cold positive/negative open/closed
  full/empty inner/outer input/output public/private begin/end absorb/release expand/contract attract/repel
  static/dynamic fixed/variable acid/base first/last maximum/minimum import/export supply/demand
  schnell/langsam lang/kurz groß/klein stark/schwach warm/kalt positiv/negativ früh/spät zuerst/zuletzt`;
