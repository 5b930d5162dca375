// A class sits an exam: each step is taken by every student, 20 at a time, through HTTP.
import { setTimeout as sleep } from "node:timers/promises";
import { student } from "../../test/lti/support/claims.js";
import { addActivity, launch, OWN_ACTIVITY, QUESTIONS, registeredLms } from "../../test/lti/support/launch.js";
import { startTestServer } from "../../test/support/server.js";

const AT_ONCE = 20;
const QUESTION_COUNT = 30;

async function each<Item, Result>(
  step: string,
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const start = performance.now();
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const [index, item] of queue) results[index] = await work(item);
    }),
  );
  report(step, items.length, start);
  return results;
}

function report(step: string, count: number, start: number): void {
  const seconds = (performance.now() - start) / 1000;
  console.log(
    `${step.padEnd(34)}${seconds.toFixed(2).padStart(7)} s${(count / seconds).toFixed(0).padStart(7)} a second`,
  );
}

export async function run([size = "200"]: string[]): Promise<void> {
  const server = await startTestServer();
  const lms = await registeredLms(server, "CANVAS");
  const users = Array.from({ length: Number(size) }, (_, index) => student(index));
  const questions = Array.from({ length: QUESTION_COUNT }, (_, index) => ({
    ...QUESTIONS[0],
    text: `Question ${index}`,
  }));
  const { id, course, link, courseId, instructor } = await addActivity(lms, "exam", {}, questions);
  await server.settled(courseId);
  console.log(`${users.length} students, ${QUESTION_COUNT} questions`);

  lms.services.rosters.set(course, users);
  let start = performance.now();
  await instructor.mutate("rosterSync", { courseId });
  await server.settled(courseId);
  report("Read the roster", users.length, start);

  const launches = await each("Launch and sign in", users, (user) => launch(lms, { user, course, link }));
  const sittings = await each("Begin, and load the questions", launches, async ({ client }) => {
    const { activity } = await client.mutate("attemptStart", { activityId: id }, `activity { ${OWN_ACTIVITY} }`);
    return { client, attemptId: activity.attempts[0].id as string };
  });
  const saves = [0, 1, 2].flatMap((position) => sittings.map((sitting) => ({ ...sitting, position })));
  await each("Save an answer", saves, ({ client, attemptId, position }) =>
    client.mutate("answersSave", { attemptId, answers: [{ position, chosen: [0] }] }),
  );
  start = performance.now();
  await each("Submit", sittings, ({ client, attemptId }) => client.mutate("attemptSubmit", { attemptId }));
  while (lms.services.posted.length < users.length) await sleep(20);
  report("Submit, until the LMS has the grade", users.length, start);
  await server.stop();
  await lms.stop();
}
