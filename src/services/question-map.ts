import { wordVectors } from "../ml/text/projection.js";
import type { Context } from "./context.js";
import { requireCourse } from "./courses.js";
import { type CurrentQuestion, questions } from "./questions.js";
import { inCourse } from "./scope.js";

export interface QuestionMap {
  byMeaning: boolean;
  points: { question: CurrentQuestion; x: number; y: number }[];
}

export const MAX_MAPPED = 300;

export async function mapQuestions(ctx: Context, courseId: number): Promise<QuestionMap> {
  await requireCourse(ctx, courseId, "QUESTIONS_READ");
  // Ordering by a hash takes the same sample of a large bank each time.
  const sample = await inCourse(questions(ctx), courseId)
    .andWhere("v.content->>'text' <> ''")
    .orderBy("md5(it.id::text)")
    .limit(MAX_MAPPED)
    .getRawMany<CurrentQuestion>();
  const texts = sample.map(({ content }) => content.text);
  const embeddings = texts.length > 0 ? await ctx.inference.embed(texts, "bulk", "questions") : null;
  const vectors = embeddings
    ? texts.map((_, at) => embeddings.values.slice(at * embeddings.width, (at + 1) * embeddings.width))
    : wordVectors(texts);
  const places = await ctx.compute.run("projectToPlane", vectors);
  return { byMeaning: embeddings !== null, points: places.map(([x, y], at) => ({ question: sample[at], x, y })) };
}
