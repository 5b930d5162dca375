import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Parser, shippedParser } from "../../../src/ml/parsing/parser.js";
import { trainParser } from "../../../src/ml/parsing/train.js";
import { attachmentScores, readTreebank } from "../../../src/ml/parsing/treebank.js";

function arcs(language: string, text: string): string[] {
  const [sentence] = shippedParser(language)!.parseText(text);
  return sentence.map(({ form, head, relation }) => `${relation}(${sentence[head]?.form ?? ""}, ${form})`);
}

describe("the dependency parser", () => {
  it("finds subjects, objects and negations", () => {
    expect(arcs("en", "The students didn't read the book.")).toEqual(
      expect.arrayContaining(["root(, read)", "nsubj(read, students)", "advmod(read, n't)", "obj(read, book)"]),
    );
    expect(arcs("de", "Der Mann kauft einen Wagen im Laden.")).toEqual(
      expect.arrayContaining(["root(, kauft)", "nsubj(kauft, Mann)", "obj(kauft, Wagen)", "case(Laden, in)"]),
    );
  });

  it("makes a tree with one root of any text", () => {
    const isTree = (text: string) =>
      shippedParser("en")!
        .parseText(text)
        .every((sentence) => {
          const reaches = (at: number, steps: number): boolean =>
            at === sentence.length || (steps > 0 && reaches(sentence[at].head, steps - 1));
          return (
            sentence.filter(({ head }) => head === sentence.length).length === 1 &&
            sentence.every((_, at) => reaches(at, sentence.length))
          );
        });
    fc.assert(fc.property(fc.oneof(fc.lorem({ maxCount: 120 }), fc.string({ unit: "grapheme" })), isTree), {
      numRuns: 40,
    });
  });

  it("learns from a treebank, and survives being stored", () => {
    const conllu = ([subject, verb, object]: string[]) =>
      [
        ["the", "DET", 2, "det"],
        [subject, "NOUN", 3, "nsubj:outer"],
        [verb, "VERB", 0, "root"],
        [object, "NOUN", 3, "obj"],
      ]
        .map(([form, tag, head, relation], at) => [at + 1, form, "_", tag, "_", "_", head, relation].join("\t"))
        .join("\n");
    const bank = (sentences: string[]) => readTreebank(sentences.map((words) => conllu(words.split(" "))).join("\n\n"));
    const parser = trainParser(
      bank([
        "cat eats fish",
        "dog wants meat",
        "cow likes grass",
        "owl hunts mice",
        "bee makes honey",
        "hen lays eggs",
      ]),
    );
    const scores = attachmentScores(
      Parser.fromBytes(parser.toBytes()),
      bank(["dog eats grass", "owl likes fish"]).sentences,
    );
    expect(scores).toEqual({ words: 8, tags: 1, unlabelled: 1, labelled: 1 });
  });
});
