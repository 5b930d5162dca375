import type { Parser, Token } from "../../parsing/parser.js";
import type { Language } from "../language.js";

/** What a text's parse says. */
export interface Structure {
  /** Head, relation and dependent. */
  triples: Set<string>;
  /** Each content word as a predicate, and whether a negation governs it. */
  predicates: Map<string, boolean>;
  /** Predicate, role and argument, the same for active and passive, and shared across "and". */
  roles: Set<string>;
}

const CONTENT_TAGS = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"];
const ROLES: Record<string, string> = {
  nsubj: "agent",
  csubj: "agent",
  obj: "theme",
  ccomp: "theme",
  xcomp: "theme",
  iobj: "oblique",
  obl: "oblique",
  nmod: "oblique",
  advcl: "condition",
  advmod: "manner",
  nummod: "amount",
  compound: "kind",
};

export function structureOf(text: string, parser: Parser, language: Language): Structure {
  const structure: Structure = { triples: new Set(), predicates: new Map(), roles: new Set() };
  for (const sentence of parser.parseText(text)) addSentence(structure, sentence, language);
  return structure;
}

function addSentence({ triples, predicates, roles }: Structure, sentence: Token[], language: Language): void {
  const forms = sentence.map(({ form }) => form.toLowerCase());
  const stems = forms.map((form) => language.stem(form));
  const dependents: number[][] = [...sentence, null].map(() => []);
  sentence.forEach(({ head }, at) => dependents[head].push(at));
  const isNegator = (at: number): boolean => language.negators.has(forms[at]);
  const isContent = (at: number): boolean => CONTENT_TAGS.includes(sentence[at]?.tag) && !isNegator(at);
  const has = (at: number, relation: string, form: RegExp): boolean =>
    dependents[at].some((child) => sentence[child].relation === relation && form.test(forms[child]));
  const isPassive = (at: number): boolean =>
    !forms[at].endsWith("ing") && has(at, "aux", /^(is|are|was|were|be|been|gets?|got|wird|werden|wurden?|worden)$/);
  const isNegated = (at: number): boolean => (dependents[at]?.filter(isNegator).length ?? 0) % 2 === 1;

  sentence.forEach(({ head, relation }, at) => {
    if (relation !== "punct") triples.add(`${stems[head] ?? ""} ${relation} ${stems[at]}`);
    if (!isContent(at)) return;
    // A negated verb takes its object with it: "does not have a gap" denies what "has no gap" denies.
    const negated = isNegated(at) !== (ROLES[relation] === "theme" && isNegated(head));
    predicates.set(stems[at], negated || (predicates.get(stems[at]) ?? false));

    const filler = relation === "conj" && head < sentence.length ? head : at;
    const { head: governor, relation: link } = sentence[filler];
    if (!isContent(governor)) return;
    let role = ROLES[link];
    if (isPassive(governor))
      role = role === "agent" ? "theme" : has(filler, "case", /^(by|von|durch)$/) ? "agent" : role;
    // "The red ball" says what "the ball is red" says.
    if (link === "amod") roles.add(`${stems[at]} agent ${stems[governor]}`);
    else if (role) roles.add(`${stems[governor]} ${role} ${stems[at]}`);
  });
}
