import { Random } from "../../src/psychometrics/random.js";

const [EPOCHS, WINDOW, NEGATIVES, RATE] = [2, 3, 4, 0.04];

/** Skip-gram with negative sampling (Mikolov et al. 2013): a row for each word. Word 0, the padding, stays zero. */
export function word2vec(texts: number[][], words: number, width: number, seed: number): Float32Array {
  const random = new Random(seed);
  const vectors = Float32Array.from({ length: words * width }, (_, at) => (at < width ? 0 : random.normal(0, 0.02)));
  const contexts = new Float32Array(words * width);
  const counts = new Float64Array(words);
  for (const word of texts.flat()) counts[word]++;
  const noise = [...counts].flatMap((count, word) => new Array<number>(Math.round(count ** 0.75)).fill(word));

  const learn = (word: number, context: number, truth: number, rate: number): void => {
    const [own, other] = [word * width, context * width];
    let score = 0;
    for (let at = 0; at < width; at++) score += vectors[own + at] * contexts[other + at];
    const step = rate * (truth - 1 / (1 + Math.exp(-score)));
    for (let at = 0; at < width; at++) {
      const before = vectors[own + at];
      vectors[own + at] += step * contexts[other + at];
      contexts[other + at] += step * before;
    }
  };
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    for (const text of random.shuffled(texts)) {
      text.forEach((word, at) => {
        for (let near = Math.max(0, at - WINDOW); near <= Math.min(text.length - 1, at + WINDOW); near++) {
          if (near === at) continue;
          learn(word, text[near], 1, rate);
          for (let draw = 0; draw < NEGATIVES; draw++) learn(word, noise[random.int(noise.length)], 0, rate);
        }
      });
    }
  }
  return vectors;
}
