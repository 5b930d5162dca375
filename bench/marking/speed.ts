import { mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { ResponseStatus } from "../../src/domain/dataset.js";
import { DEFAULT_ENCODER, inferenceSettings } from "../../src/ml/runtime/settings.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { Random } from "../../src/psychometrics/random.js";
import { median } from "../../src/psychometrics/statistics.js";
import { importDataset } from "../../src/services/imports.js";
import { itemwise } from "../../test/support/cli.js";
import { startTestServer } from "../../test/support/server.js";
import { readCorpus } from "../support/grading.js";

const STUDENTS = 300;
const QUESTIONS = 5;
const MARKS = 100;
const SUBMITTED = `marking { advice { action } awaitingCount confidentCount }`;

/** Through the HTTP API, with the embedded database, the models on disk, and no answer encoded before. */
export async function speed(corpus: string): Promise<void> {
  const random = new Random(3);
  const all = readCorpus(corpus);
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: "Quiz", source: "FILE" });
  // No question has 300 answers, so each borrows from those after it. None is repeated to fill the class.
  const classes = random.sample([...all.keys()], QUESTIONS).map((at) => {
    builder.addItem(quiz, { question: builder.addQuestion(all[at]) });
    const pool = [...all.slice(at), ...all].flatMap(({ answers }, place) =>
      answers.map((answer) => ({ ...answer, score: place === 0 ? answer.score : 0 })),
    );
    return pool.slice(0, STUDENTS);
  });
  for (let student = 0; student < STUDENTS; student++) {
    const id = `s${student}`;
    const attempt = builder.addAttempt({
      quiz,
      student: builder.addStudent({ id, aliases: [{ kind: "FILE_ID", value: id }] }),
    });
    classes.forEach((answers, at) =>
      builder.responses.add(attempt, at, ResponseStatus.AWAITING_MARK, 0, { text: answers[student].text }),
    );
  }
  const scores = new Map(classes.flat().map(({ text, score }) => [text, score]));

  const fetched = await itemwise(["models"], { ITEMWISE_ENCODER: DEFAULT_ENCODER });
  console.log(fetched.stdout + fetched.stderr);
  const { cacheDir } = inferenceSettings(process.env);
  const emptyCache = mkdtempSync(join(tmpdir(), "itemwise-"));
  for (const name of readdirSync(cacheDir))
    if (name !== "vectors") symlinkSync(join(cacheDir, name), join(emptyCache, name));
  const server = await startTestServer({ ITEMWISE_ENCODER: DEFAULT_ENCODER, ITEMWISE_CACHE_DIR: emptyCache });
  try {
    const courseId = await server.course();
    await importDataset(server.ctx, localId("Course", courseId), "Quiz", builder.build());
    await Promise.all([server.ctx.inference.ready(), server.settled(courseId)]);
    const client = await server.member(courseId);
    const { course } = await client.query(`query ($id: ID!) { course(id: $id) { quizzes { nodes { id } } } }`, {
      id: courseId,
    });
    const quizId = course.quizzes.nodes[0].id;
    const read = (fields: string): Promise<{ marking: { questions: object[] } }> =>
      client.query(`query ($quizId: ID!) { marking(quizId: $quizId) { ${fields} } }`, { quizId });
    const timed = async (work: () => Promise<unknown>): Promise<number> => {
      const start = performance.now();
      await work();
      return performance.now() - start;
    };

    const first = await timed(() => read("confidentCount"));
    const ready = await timed(async () => {
      await client.mutate("markingStart", { quizId });
      await server.settled(courseId);
      console.log((await read("questions { model }")).marking.questions);
    });
    const [nexts, submits, lists]: number[][] = [[], [], []];
    for (let mark = 0; mark < MARKS; mark++) {
      let task!: { taskId: string; response: { text: string; maxScore: number } };
      nexts.push(
        await timed(
          async () =>
            ({ task } = await client.mutate("markingNext", { quizId }, "task { taskId response { text maxScore } }")),
        ),
      );
      const score = Math.min(scores.get(task.response.text)!, task.response.maxScore);
      submits.push(await timed(() => client.mutate("markingSubmit", { taskId: task.taskId, score }, SUBMITTED)));
      if (mark % 10 === 0)
        lists.push(
          await timed(() => read("questions { suggestions(first: 60) { nodes { score confidence confident } } }")),
        );
    }
    const spread = (times: number[]): string =>
      `median ${median(times).toFixed(0)} ms, 95th percentile ${times.toSorted((a, b) => a - b)[Math.floor(0.95 * times.length)].toFixed(0)} ms`;
    console.log(
      `${corpus}: ${STUDENTS} students, ${QUESTIONS} questions, on ${cpus().length} cores of ${cpus()[0].model} at load ${loadavg()[0].toFixed(1)}`,
    );
    console.table({
      "First suggestions, from words alone": `${(first / 1000).toFixed(1)} s`,
      "Ready, with every model": `${(ready / 1000).toFixed(1)} s`,
      "A mark, and new suggestions": spread(submits),
      "The next answer to mark": spread(nexts),
      "Listing 300 suggestions": spread(lists),
    });
  } finally {
    await server.stop();
    rmSync(emptyCache, { recursive: true });
  }
}
