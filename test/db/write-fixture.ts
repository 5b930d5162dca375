// Writes this version's database fixture: a small installation with a row in every table. Run it at each release.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { writeBackup } from "../../src/db/backup.js";
import { Database } from "../../src/db/database.js";
import { readFiles } from "../../src/formats/read-files.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { importDataset } from "../../src/services/imports.js";
import { addToRateCount, MINUTE_MS } from "../../src/services/rate-counts.js";
import { essayOf } from "../lms/support/quizzes.js";
import { canvasAround } from "../lms/support/world.js";
import { student } from "../lti/support/claims.js";
import { addActivity, enter, registeredLms } from "../lti/support/launch.js";
import { Client } from "../support/client.js";
import { emptyDataDir } from "../support/database.js";
import { fillCourse, wordedDataset } from "../support/filled-course.js";
import { ADMIN_BACKUP, textFile } from "../support/import-files.js";
import { startTestServer } from "../support/server.js";
import { currentFacts, FILES, FIXTURES, packFolder } from "./fixture.js";

const target = join(FIXTURES, manifest.version);
assert(!existsSync(target), `${target} exists. A released version's fixture never changes.`);
assert(!process.env.TEST_DATABASE_URL, "The fixture is written on the embedded database.");

const secret = "the-secret-of-a-test-fixture-and-nothing-else";
const dataDir = await emptyDataDir();
const server = await startTestServer({ ITEMWISE_DATA_DIR: dataDir, ITEMWISE_SECRET: secret });
const { admin, ctx } = server;
const around = await canvasAround(server);
const nodes = async (courseId: string, field: string, selection = "id") =>
  (await admin.query(`{ course(id: "${courseId}") { ${field} { nodes { ${selection} } } } }`)).course[field].nodes;

// A course from files, with marking under way, an erased student and a trained model.
const { id: courseId } = await fillCourse(server, "Fixture");
await importDataset(ctx, localId("Course", courseId), "More", wordedDataset("Größe \u2028 字", 40, 12));
const [[question], [quiz], students] = await Promise.all(
  ["questions", "quizzes", "students"].map((field) => nodes(courseId, field)),
);
await admin.mutate("bloomRatingSet", { questionId: question.id, process: "APPLY" });
await admin.mutate("studentErase", { id: students.at(-1).id });
for (const mark of [0, 1]) {
  const report = `Surname,First name,ID number,State,Started on,Completed,Time taken,Grade/1.00,Q. 1 /1.00
Student,Test,7001,Finished,4 May 2026 9:00 AM,4 May 2026 9:10 AM,10 mins,${mark}.00,${mark}.00`;
  const regraded = await readFiles([textFile("grades.csv", report)]);
  await importDataset(ctx, localId("Course", courseId), "Regraded", regraded);
}
await admin.upload(courseId, "waiting", Uint8Array.of(0, 255, 10, 9));
await admin.mutate("markingStart", { quizId: quiz.id });
await server.settled(courseId);
await admin.mutate("difficultyModelTrain", { courseId });
await admin.mutate("markingNext", { quizId: quiz.id });

// A Moodle, with an activity and the plugin.
const moodle = await registeredLms(server, "MOODLE");
const activity = await addActivity(moodle, "2");
const own = await enter(activity, student(1));
const attempt = await own.answer("Median", ["Range"], "False", "2.5", "normal", "To balance groups.");
const [{ id: quizId }] = await nodes(activity.courseId, "quizzes");
const { revision } = (await activity.instructor.query(`{ marking(quizId: "${quizId}") { revision } }`)).marking;
await activity.instructor.mutate("suggestionsApprove", { quizId, revision, scope: "ALL" });
await own.client.mutate("reviewRequestCreate", { attemptId: attempt.id, position: 5, message: "Please look again." });
await addToRateCount(ctx, "a caller", Math.floor(Date.now() / MINUTE_MS), 100);
const { platforms } = await admin.query("{ platforms { nodes { product sites { nodes { id } } } } }");
const [site] = platforms.nodes.find(({ product }: { product: string }) => product === "MOODLE").sites.nodes;
const token = await admin.mutate("tokenCreate", { name: "Plugin", siteId: site.id }, "secret");
const plugin = new Client(admin.url, token.secret);
const siteKey = (await readFiles([ADMIN_BACKUP])).quizzes[0].aliases[0].split(":")[1];
const opened = await plugin.mutate(
  "connectorCourseOpen",
  { siteUrl: moodle.issuer, siteKey, contextId: "7", name: "Plugin" },
  "courseId",
);
await plugin.mutate("connectorImport", { uploadId: await plugin.upload(opened.courseId, "Quiz", ADMIN_BACKUP.bytes) });

// A Canvas, with a mark written back.
const classic = await around.enter("first");
await fetch((await classic.client.mutate("canvasConnect", { courseId: classic.courseId }, "url")).url);
await classic.client.mutate("canvasQuizzesPick", {
  courseId: classic.courseId,
  quizzes: [{ kind: "CANVAS_CLASSIC", lmsId: "11" }],
});
await server.settled(classic.courseId);
const [{ attempts }] = await nodes(
  classic.courseId,
  "quizzes",
  "attempts { nodes { responses { nodes { id text } } } }",
);
const essay = attempts.nodes
  .flatMap(({ responses }: { responses: { nodes: object[] } }) => responses.nodes)
  .find(({ text }: { text: string }) => text === essayOf("101"));
await classic.client.mutate("responseMark", { id: essay.id, score: 3, feedback: "Good." });

for (const id of [courseId, activity.courseId, opened.courseId, classic.courseId]) await server.settled(id);
// Whoever opens the fixture must not call the addresses that these LMSs had.
for (const { id } of (await admin.query("{ platforms { nodes { id } } }")).platforms.nodes) {
  await admin.mutate("platformUpdate", { id, enabled: false });
}

const queries = [
  `{ courses { nodes { id name calibration { studentCount } quizzes { nodes { id name } } students { totalCount }
     questions(first: 60) { nodes { id name text difficulty { logit low high level } flags { code } } } } } }`,
  `{ course(id: "${activity.courseId}") { students { nodes { name attempts { nodes { responses { nodes { status score text } } } } } } } }`,
  `{ node(id: "${essay.id}") { ... on Response { score marks { score feedback origin } } } }`,
  // These two load stored models. A later version may estimate otherwise, so their figures are left out.
  `{ marking(quizId: "${quiz.id}") { questions { model depth { basis } suggestions { nodes { response { id } } } } } }`,
  `{ difficultyPredictions(courseId: "${courseId}", drafts: [{ text: "Why?" }]) { difficulty { basis } prediction { model } } }`,
  `{ course(id: "${courseId}") { difficultyModel { name questionCount rmse } latestTraining { replaced } } }`,
  "{ platforms { nodes { issuer clientId product } } }",
];
const facts = await currentFacts(admin, { secret, replies: queries.map((query) => ({ query, data: {} })) });
assert.match(JSON.stringify(facts.replies), /"latestTraining":\{/, "The course must have a trained model.");
await server.stop();
await Promise.all([moodle.stop(), around.stop()]);

const db = await Database.open({ dataDir, databaseUrl: null });
const empty = [];
for (const { tableName } of db.source.entityMetadatas) {
  if ((await db.query(`SELECT FROM "${tableName}" LIMIT 1`)).length === 0) empty.push(tableName);
}
if (empty.length === 0) {
  mkdirSync(target);
  await writeBackup(db, join(target, FILES.backup));
}
// Leaves the old log, most of the folder's bytes, behind.
for (const sql of ["SET wal_recycle = off", "SELECT pg_switch_wal()", "CHECKPOINT", "CHECKPOINT"]) await db.query(sql);
await db.close();
assert.deepEqual(empty, [], "Add a step above that writes to each of these tables.");
writeFileSync(join(target, FILES.folder), packFolder(dataDir));
writeFileSync(join(target, FILES.facts), `${JSON.stringify(facts)}\n`);
rmSync(dataDir, { recursive: true });
console.log(`Wrote ${target}`);
