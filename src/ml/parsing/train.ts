import { Random } from "../../psychometrics/random.js";
import { Parser } from "./parser.js";
import { bestOf, PerceptronTrainer, type Perceptron } from "./perceptron.js";
import { tagFeatures, tagWords, wordOf, type Word } from "./tagging.js";
import { MOVES, ParseState, relationFeatures } from "./transitions.js";
import type { Treebank } from "./treebank.js";

interface Example {
  words: Word[];
  tags: number[];
  heads: number[];
  relations: number[];
}

const TAGGER_SIZE = 2 ** 19;
const MOVER_SIZE = 2 ** 20;
const LABELLER_SIZE = 2 ** 19;
const TAGGING_FOLDS = 3;

export function trainParser({ sentences, contractions }: Treebank): Parser {
  const distinct = (key: "tag" | "relation"): string[] =>
    [...new Set(sentences.flat().map((token) => token[key]))].sort();
  const [tags, relations] = [distinct("tag"), distinct("relation")];
  const examples = sentences.map((sentence) => ({
    words: sentence.map(({ form }) => wordOf(form)),
    tags: sentence.map(({ tag }) => tags.indexOf(tag)),
    heads: sentence.map(({ head }) => head),
    relations: sentence.map(({ relation }) => relations.indexOf(relation)),
  }));
  // The parser learns from tags as wrong as those that it will meet: each from a tagger that never saw the sentence.
  const foldOf = (at: number): number => Math.floor((at * TAGGING_FOLDS) / examples.length);
  const taggers = Array.from({ length: TAGGING_FOLDS }, (_, fold) =>
    trainTagger(
      examples.filter((_, at) => foldOf(at) !== fold),
      tags.length,
    ),
  );
  const retagged = examples.map((example, at) => ({ ...example, tags: tagWords(taggers[foldOf(at)], example.words) }));
  return new Parser(
    { tags, relations, contractions },
    trainTagger(examples, tags.length),
    trainMover(retagged),
    trainLabeller(retagged, relations.length),
  );
}

function* epochs(examples: Example[], count: number): Iterable<[Example, number]> {
  const random = new Random(1);
  for (let epoch = 0; epoch < count; epoch++) for (const example of random.shuffled(examples)) yield [example, epoch];
}

function trainTagger(examples: Example[], classes: number): Perceptron<Int8Array> {
  const trainer = new PerceptronTrainer(classes, TAGGER_SIZE);
  for (const [{ words, tags }] of epochs(examples, 5)) {
    const guesses: number[] = [];
    for (const tag of tags) {
      const features = tagFeatures(words, guesses);
      guesses.push(trainer.predict(features));
      trainer.learn(features, tag, guesses.at(-1)!);
    }
  }
  return trainer.averaged();
}

function trainMover(examples: Example[]): Perceptron<Int8Array> {
  const trainer = new PerceptronTrainer(MOVES, MOVER_SIZE);
  for (const [{ words, tags, heads }, epoch] of epochs(examples, 8)) {
    const state = new ParseState(words, tags);
    while (!state.done) {
      const features = state.features();
      const scores = trainer.scores(features);
      const [guess, truth] = [bestOf(scores, state.allowed()), bestOf(scores, state.optimal(heads))];
      trainer.learn(features, truth, guess);
      // Following its own mistakes teaches it to recover from them.
      state.apply(epoch === 0 ? truth : guess);
    }
  }
  return trainer.averaged();
}

function trainLabeller(examples: Example[], classes: number): Perceptron<Int8Array> {
  const trainer = new PerceptronTrainer(classes, LABELLER_SIZE);
  for (const [{ words, tags, heads, relations }] of epochs(examples, 4)) {
    relationFeatures(words, tags, heads).forEach((features, at) =>
      trainer.learn(features, relations[at], trainer.predict(features)),
    );
  }
  return trainer.averaged();
}
