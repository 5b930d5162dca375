import { z } from "zod";

/** The bytes of a typed array, in base64: a fraction of the size of a list, and quick to pass to a thread. */
const packed = z.string();

const regressionSchema = z.object({
  buckets: packed,
  rarity: packed,
  centres: packed,
  factors: packed,
  lows: packed,
  highs: packed,
  coefficients: packed,
  penalty: z.number(),
});

/** Of held-out predictions against the targets, in logits. */
const figuresSchema = z.object({
  /** Null where the targets or the predictions do not vary. */
  spearman: z.number().nullable(),
  rmse: z.number(),
  /** The same for guessing each scale's mean. */
  baselineRmse: z.number(),
  /** The share of the targets inside their 95% interval, which is widened by their own standard error. */
  coverage: z.number(),
});

const predictorSchema = z.object({
  name: z.string(),
  /** The regressions whose scores are added. */
  words: regressionSchema,
  meaning: regressionSchema.nullable(),
  /** In the order of `scales`. */
  intercepts: z.array(z.number()),
  /** For a scale that training did not see. */
  intercept: z.number(),
  /** The spread of true difficulties about the predictions. */
  sd: z.number().positive(),
  crossValidation: figuresSchema,
});

export const difficultyModelSchema = z.object({
  /** That of the best predictor here. */
  name: z.string(),
  version: z.literal(1),
  encoder: z.object({ name: z.string(), revision: z.string(), precision: z.enum(["fp32", "fp16", "int8"]) }).nullable(),
  sampleSize: z.number().int().positive(),
  crossValidation: figuresSchema,
  scales: z.array(z.object({ id: z.string(), sampleSize: z.number() })),
  /** The spread of the targets about their scales' means. */
  targetSd: z.number(),
  withoutEncoder: predictorSchema,
  withEncoder: predictorSchema.nullable(),
});

export type DifficultyModel = z.infer<typeof difficultyModelSchema>;
export type Predictor = z.infer<typeof predictorSchema>;
export type StoredRegression = z.infer<typeof regressionSchema>;
export type CrossValidation = z.infer<typeof figuresSchema>;
