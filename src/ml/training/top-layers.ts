import { transpose } from "../runtime/numbers.js";
import type { TopLayers } from "../runtime/reading.js";
import { Safetensors } from "../runtime/safetensors.js";
import { gelu, standardize } from "./layers.js";
import type { Sequences } from "./sequences.js";
import type { Parameter, Tape } from "./tape.js";

/** The states after a trainable copy, called `owner`, of the encoder's top layers. */
export function throughTopLayers(
  tape: Tape,
  owner: string,
  sequences: Sequences,
  top: TopLayers,
  width: number,
): string {
  const weight = (name: string): string => tape.parameter(`${owner}.${name}`, () => pretrained(top.weights, name));
  const dense = (name: string, rows: string): string =>
    tape.eachRow("Add", tape.product(rows, weight(`${name}.weight`)), weight(`${name}.bias`));
  const residual = (name: string, rows: string, skip: string): string => {
    const plain = standardize(tape, tape.add(dense(`${name}.dense`, rows), skip), top.epsilon);
    const scaled = tape.eachRow("Mul", plain, weight(`${name}.LayerNorm.weight`));
    return tape.eachRow("Add", scaled, weight(`${name}.LayerNorm.bias`));
  };

  let hidden = sequences.states;
  for (let layer = top.first; layer < top.layers; layer++) {
    const name = `encoder.layer.${layer}`;
    const projections = ["query", "key", "value"].map((part) => dense(`${name}.attention.self.${part}`, hidden));
    const context = sequences.pack(sequences.attend(sequences, projections, width, top.heads), width);
    const attended = residual(`${name}.attention.output`, context, hidden);
    hidden = residual(`${name}.output`, gelu(tape, dense(`${name}.intermediate.dense`, attended)), attended);
  }
  return hidden;
}

function pretrained(file: string, name: string): Parameter {
  const weights = new Safetensors(file);
  try {
    const [shape, values] = [weights.shape(name), weights.read(name)];
    return {
      shape: shape.toReversed(),
      values: shape.length === 2 ? transpose(values, shape[0]) : values,
      pretrained: true,
    };
  } finally {
    weights.close();
  }
}
