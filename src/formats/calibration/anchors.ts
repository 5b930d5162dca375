import { z } from "zod";
import type { Anchor } from "../../domain/calibration.js";
import type { DatasetQuestion, InputFile } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { decodeText } from "../table/decode.js";

const logit = z.number().min(-50).max(50);
const placed = { scale: z.string(), se: z.number().positive() };
const fromCalibrate = z
  .union([
    z.object({ id: z.string(), difficulty: logit, ...placed }),
    z.object({ id: z.string(), difficulty: z.null() }),
  ])
  .transform((item) => ({
    id: item.id,
    measure: item.difficulty === null ? null : { ...item, logit: item.difficulty },
  }));
const fromAnalyze = z.object({ id: z.string(), measure: z.object({ logit, ...placed }).nullable() });
const document = z.union([
  z.object({ items: z.array(fromCalibrate) }).transform(({ items }) => items),
  z.object({ questions: z.array(fromAnalyze) }).transform(({ questions }) => questions),
]);

/** By question index, from the `--json` output of `calibrate` or `analyze`. */
export async function readAnchors(
  { name, bytes }: InputFile,
  questions: DatasetQuestion[],
): Promise<(Anchor | null)[]> {
  const text = await decodeText(bytes);
  let earlier: z.output<typeof document>;
  try {
    earlier = document.parse(JSON.parse(text ?? ""));
  } catch {
    throw new FileError(name, null, "this is not the --json output of `itemwise calibrate` or `itemwise analyze`.");
  }
  const measures = new Map(earlier.map(({ id, measure }) => [id, measure]));
  const anchors = questions.map(({ id }) => measures.get(id) ?? null);
  if (!anchors.some(Boolean))
    throw new FileError(name, null, "it measures no question with an id that these files have, so nothing links them.");
  return anchors;
}
