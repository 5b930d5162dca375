import type { QuestionContent } from "../../../domain/question.js";
import type { QuestionReadings } from "../read-questions.js";
import { tagValues } from "./input.js";
import type { OrmsShape } from "./network.js";

/** Enough questions to tell the spread of the encoder's dimensions. */
const SAMPLE = 500;

/** What the network takes from its training questions, before any target is seen. */
export function ormsShape(contents: QuestionContent[], { width, top, questions }: QuestionReadings): OrmsShape {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  const stride = Math.ceil(questions.length / SAMPLE);
  let count = 0;
  for (const { stem, keys, distractors } of questions.filter((_, at) => at % stride === 0)) {
    for (const { levels, scales } of [stem, ...keys, ...distractors]) {
      for (let token = 0; token < scales.length; token++, count++) {
        for (let at = 0; at < width; at++) {
          const value = levels[token * width + at] * scales[token];
          sums[at] += value;
          squares[at] += value ** 2;
        }
      }
    }
  }
  const centres = Float32Array.from(sums, (sum) => sum / count);
  const sds = centres.map((centre, at) => Math.sqrt(Math.max(squares[at] / count - centre ** 2, 1e-6)));
  return { width, top, tags: tagValues(contents), centres, sds };
}
