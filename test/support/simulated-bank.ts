import { questionContent, type QuestionContent } from "../../src/domain/question.js";
import type { DifficultyTarget, QuestionEncodings } from "../../src/ml/difficulty/index.js";
import { Random } from "../../src/psychometrics/random.js";

const WORDS = {
  en: {
    easy: "colour",
    hard: "entropy",
    filler: "cell atom river stone plant light water force".split(" "),
    space: " ",
  },
  de: {
    easy: "Größe",
    hard: "Übergangswahrscheinlichkeit",
    filler: "Zelle Atom Fluss Stein Licht Kraft".split(" "),
    space: " ",
  },
  zh: { easy: "颜色", hard: "递归", filler: "细胞 原子 河流 石头 植物 光线".split(" "), space: "" },
};

/** Simulated questions, of which one word adds or takes away a logit, and an encoding that holds a second cause. */
export function bank(
  count: number,
  { seed = 1, language = "en" as keyof typeof WORDS, hidden = 0, noise = 0.5, se = 0.2 } = {},
) {
  const random = (): number => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  const normal = (): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const { easy, hard, filler, space } = WORDS[language];
  const width = 14;
  const values = Float32Array.from({ length: count * width }, normal);
  const questions: QuestionContent[] = [];
  const truths: number[] = [];
  for (let at = 0; at < count; at++) {
    const isHard = random() < 0.5;
    const words = Array.from({ length: 7 }, () => filler[Math.floor(random() * filler.length)]);
    questions.push(questionContent({ text: [...words, isHard ? hard : easy].join(space) }));
    truths.push((isHard ? 1 : -1) + hidden * values[at * width] + noise * normal());
  }
  const targets: DifficultyTarget[] = truths.map((truth) => ({ logit: truth + se * normal(), se, scale: "s" }));
  const encodings: QuestionEncodings = {
    encoder: { name: "e", revision: "r1", precision: "int8" },
    width,
    values,
    optionCosines: [],
    network: null,
  };
  return { questions, truths, targets, encodings };
}

export const options = (key: string, ...distractors: string[]) =>
  [key, ...distractors].map((text, at) => ({ text, html: null, correct: at === 0, credit: Number(at === 0) }));

/** Statements about "entropy" are hard when false and easy when true, and those about "colour" the other way. */
export function statements(count: number, seed: number) {
  const { questions, truths } = bank(count, { seed, noise: 0.3 });
  const random = new Random(seed);
  const signs = questions.map(() => (random.next() < 0.5 ? 1 : -1));
  return {
    questions: questions.map((question, at) => ({
      ...question,
      type: "TRUE_FALSE" as const,
      options: signs[at] > 0 ? options("False", "True") : options("True", "False"),
    })),
    targets: truths.map((truth, at) => ({ logit: signs[at] * truth, se: 0.1, scale: "s" })),
  };
}
