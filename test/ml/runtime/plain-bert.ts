import { TINY, TINY_VOCABULARY, type Tensors } from "../../support/tiny-encoder.js";

export function plainBert(tensors: Tensors, text: string): Float32Array {
  return Float32Array.from(plainStates(tensors, text).reduce(plus));
}

const plus = (a: number[], b: number[]): number[] => a.map((value, at) => value + b[at]);

/** The tiny encoder as Devlin et al. describe BERT, in plain loops, for texts of lower-case words. */
export function plainStates(tensors: Tensors, text: string, layers = TINY.layers): number[][] {
  const { heads } = TINY;
  const [width] = tensors["embeddings.LayerNorm.bias"].shape;
  const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
  const row = (name: string, at: number): number[] => {
    const length = tensors[name].shape[1];
    return [...tensors[name].values.subarray(at * length, (at + 1) * length)];
  };
  const times = (a: number[], b: number[]): number => sum(a.map((value, at) => value * b[at]));
  const linear = (name: string, x: number[]): number[] =>
    [...tensors[`${name}.bias`].values].map((bias, output) => bias + times(row(`${name}.weight`, output), x));
  const norm = (name: string, x: number[]): number[] => {
    const centred = x.map((value) => value - sum(x) / width);
    const sd = Math.sqrt(times(centred, centred) / width);
    const [gain, shift] = ["weight", "bias"].map((part) => tensors[`${name}.LayerNorm.${part}`].values);
    return centred.map((value, at) => (value / sd) * gain[at] + shift[at]);
  };
  const gelu = (x: number): number => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

  const pieces = text.split(" ").flatMap((word) => [...word].map((letter, at) => (at > 0 ? `##${letter}` : letter)));
  let hidden = ["[CLS]", ...pieces.slice(0, TINY.maxTokens - 2), "[SEP]"].map((token, position) => {
    const word = row("embeddings.word_embeddings.weight", TINY_VOCABULARY.indexOf(token));
    const place = plus(
      row("embeddings.position_embeddings.weight", position),
      row("embeddings.token_type_embeddings.weight", 0),
    );
    return norm("embeddings", plus(word, place));
  });
  for (let layer = 0; layer < layers; layer++) {
    const name = `encoder.layer.${layer}`;
    const [queries, keys, values] = ["query", "key", "value"].map((part) =>
      hidden.map((x) => linear(`${name}.attention.self.${part}`, x)),
    );
    const size = width / heads;
    hidden = hidden.map((x, token) => {
      const context = Array.from({ length: heads }, (_, head) => {
        const own = (vector: number[]): number[] => vector.slice(head * size, (head + 1) * size);
        const weights = keys.map((key) => Math.exp(times(own(queries[token]), own(key)) / Math.sqrt(size)));
        return values
          .map((value, other) => own(value).map((each) => (each * weights[other]) / sum(weights)))
          .reduce(plus);
      }).flat();
      const attended = norm(`${name}.attention.output`, plus(x, linear(`${name}.attention.output.dense`, context)));
      const expanded = linear(`${name}.intermediate.dense`, attended).map(gelu);
      return norm(`${name}.output`, plus(attended, linear(`${name}.output.dense`, expanded)));
    });
  }
  return hidden;
}
