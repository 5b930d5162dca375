import { newStemmer } from "snowball-stemmers";
import * as stopword from "stopword";
import { tokens } from "../text/ngrams.js";

/** A language's function words, and the name of its Snowball stemmer where it has one. */
const RESOURCES: Record<string, [string[], string?]> = {
  en: [[...stopword.eng, ..."its so will does when why she just am there's s t".split(" ")], "english"],
  de: [stopword.deu.filter((word) => word.length > 1), "german"],
  fr: [stopword.fra, "french"],
  es: [stopword.spa, "spanish"],
  it: [stopword.ita, "italian"],
  pt: [stopword.por, "portuguese"],
  nl: [stopword.nld, "dutch"],
  sv: [stopword.swe, "swedish"],
  da: [stopword.dan, "danish"],
  nb: [stopword.nob, "norwegian"],
  fi: [stopword.fin, "finnish"],
  pl: [stopword.pol],
  cs: [stopword.ces, "czech"],
  hu: [stopword.hun, "hungarian"],
  ro: [stopword.ron, "romanian"],
  tr: [stopword.tur, "turkish"],
  ru: [stopword.rus, "russian"],
  uk: [stopword.ukr],
  el: [stopword.ell],
  ar: [stopword.ara, "arabic"],
  id: [stopword.ind],
  zh: [stopword.zho],
  ja: [stopword.jpn],
  ko: [stopword.kor],
};

const NEGATORS: Record<string, string> = {
  en: "not n't no never cannot none neither nor nothing without non false untrue",
  de: "nicht kein keine keinen keinem keiner keines nie niemals nichts ohne weder nein falsch",
  fr: "pas non jamais aucun aucune sans ni rien faux",
  es: "no nunca jamás ningún ninguna ninguno sin ni nada falso",
  it: "non no mai nessun nessuna nessuno senza né falso",
  pt: "não nunca nenhum nenhuma sem nem nada falso",
  nl: "niet geen nooit zonder niets nee",
  sv: "inte ej ingen inget inga aldrig utan",
  da: "ikke ingen intet aldrig uden",
  nb: "ikke ingen intet aldri uten",
  fi: "ei eivät en ilman",
  pl: "nie nigdy bez żaden",
  cs: "ne není nejsou nikdy bez",
  hu: "nem sem soha nincs nélkül",
  ro: "nu niciodată fără",
  tr: "değil değildir yok yoktur hayır",
  ru: "не нет никогда без ни",
  uk: "не ні ніколи без немає",
  el: "δεν δε μη μην όχι χωρίς",
  ar: "لا ليس ليست لم لن غير",
  id: "tidak bukan tanpa belum",
  zh: "不 没 沒 无 無 非 未 否",
  ja: "ない ません ず",
  ko: "안 못 않다 않는다 않습니다 아니다 없다",
};
const OPPOSITES: Record<string, string> = {
  en: `more/less most/least higher/lower high/low larger/smaller bigger/smaller large/small longer/shorter faster/slower
    heavier/lighter stronger/weaker hotter/colder increase/decrease rise/fall gain/lose positive/negative open/closed
    before/after above/below same/different attract/repel absorb/release expand/contract`,
  de: `mehr/weniger höher/niedriger größer/kleiner länger/kürzer schneller/langsamer schwerer/leichter stärker/schwächer
    steigt/sinkt positiv/negativ offen/geschlossen vor/nach`,
};
/** Lists of function words hold these, yet they are often the whole point of an answer. */
const TELLING_WORDS = "same more most under over up out before after both all only mehr weniger vor nach gleich".split(
  " ",
);

export class Language {
  readonly functionWords: Set<string>;
  readonly negators: Set<string>;
  /** Of stems. */
  readonly opposites = new Map<string, string>();
  private readonly stemmer: { stem(word: string): string } | null;
  private readonly stems = new Map<string, string>();

  constructor(readonly code: string) {
    const [functionWords, stemmer] = Object.hasOwn(RESOURCES, code) ? RESOURCES[code] : [[]];
    this.negators = new Set(Object.hasOwn(NEGATORS, code) ? NEGATORS[code].split(" ") : []);
    this.functionWords = new Set(
      functionWords.filter((word) => !this.negators.has(word) && !TELLING_WORDS.includes(word)),
    );
    this.stemmer = stemmer ? newStemmer(stemmer) : null;
    for (const pair of Object.hasOwn(OPPOSITES, code) ? OPPOSITES[code].split(/\s+/) : []) {
      const [a, b] = pair.split("/").map((word) => this.stem(word));
      this.opposites.set(a, b).set(b, a);
    }
  }

  /** Lower-case, without punctuation. */
  words(text: string): string[] {
    const spelt =
      this.code === "en"
        ? text.replace(/\b(do|does|did|is|are|was|were|has|have|had|could|would|should|wo|ca)n['’]?t\b/gi, "$1 not")
        : text;
    return tokens(spelt).filter((token) => /[\p{L}\p{N}\p{S}]/u.test(token));
  }

  stem(word: string): string {
    if (this.negators.has(word)) return NOT;
    let stem = this.stems.get(word);
    if (stem === undefined) this.stems.set(word, (stem = this.stemmer?.stem(word) ?? word));
    return stem;
  }

  negations(words: string[]): number {
    // Japanese is read a character at a time, and its negations are longer than that.
    if (this.code === "ja") return words.join("").split(new RegExp([...this.negators].join("|"))).length - 1;
    return words.filter((word) => this.negators.has(word)).length;
  }
}

/** The stem of every negator. */
export const NOT = "¬";

/** LMS exports seldom say. Then it is the language whose function words the texts use most, or `und`. */
export function languageOf(tag: string | null, texts: string[]): string {
  if (tag) return tag.toLowerCase().split(/[-_]/)[0];
  const counts = new Map<string, number>();
  for (const word of texts.slice(0, 100).flatMap((text) => tokens(text.slice(0, 500)))) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  let [best, most] = ["und", Math.max(1, 0.1 * total)];
  for (const [code, [functionWords]] of Object.entries(RESOURCES)) {
    const uses = [...new Set(functionWords)].reduce((sum, word) => sum + (counts.get(word) ?? 0), 0);
    if (uses > most) [best, most] = [code, uses];
  }
  return best;
}
