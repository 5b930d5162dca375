import type { Parser, ParserVocabulary, Token } from "./parser.js";

export interface Treebank {
  sentences: Token[][];
  contractions: ParserVocabulary["contractions"];
}

/** Reads CoNLL-U. Relations lose their subtypes, as they do in the CoNLL 2018 evaluation. */
export function readTreebank(conllu: string): Treebank {
  const contractions = new Map<string, string[]>();
  const sentences = conllu.split(/\n\s*\n/).map((block) => {
    const rows = block.split("\n").map((line) => line.split("\t"));
    const words = rows.filter(([id]) => /^\d+$/.test(id));
    for (const [id, spelling] of rows.filter(([id]) => /^\d+-\d+$/.test(id))) {
      const [first, last] = id.split("-").map(Number);
      const forms = words.slice(first - 1, last).map(([, form]) => form.toLowerCase());
      // Leaves out possessives, which need no list, and slips such as "its" for "it's".
      if (!/['’]s?$/.test(spelling) && (/^not$|^n'?t$/.test(forms[1]) || forms.join("") !== spelling.toLowerCase())) {
        contractions.set(spelling.toLowerCase(), forms);
      }
    }
    return words.map(([, form, , tag, , , head, relation]) => ({
      form,
      tag,
      head: head === "0" ? words.length : Number(head) - 1,
      relation: relation.split(":")[0],
    }));
  });
  return { sentences: sentences.filter((sentence) => sentence.length > 0), contractions: [...contractions] };
}

/** Shares of all words, punctuation included, from the treebank's own word boundaries and the parser's own tags. */
export function attachmentScores(
  parser: Parser,
  sentences: Token[][],
): { words: number; tags: number; unlabelled: number; labelled: number } {
  let [words, tags, unlabelled, labelled] = [0, 0, 0, 0];
  for (const gold of sentences) {
    parser.parse(gold.map(({ form }) => form)).forEach((token, at) => {
      words++;
      if (token.tag === gold[at].tag) tags++;
      if (token.head === gold[at].head) unlabelled++;
      if (token.head === gold[at].head && token.relation === gold[at].relation) labelled++;
    });
  }
  return { words, tags: tags / words, unlabelled: unlabelled / words, labelled: labelled / words };
}
