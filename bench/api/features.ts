/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape was asked for */
import { rmSync } from "node:fs";
import type { InputFile } from "../../src/domain/dataset.js";
import { EXPORT_FORMATS } from "../../src/formats/export-formats.js";
import { freshDatabase, temporaryFolder } from "../../test/support/database.js";
import { type BuiltServer, type Caller, download, itemwise } from "./built.js";
import type { CourseFiles, Size } from "./course-files.js";
import { openExam } from "./exam.js";
import { PAGES } from "./page-queries.js";
import { expectEqual, percentile, type Timings, traffic } from "./timing.js";

/** A stored course, and one of its instructors. */
export interface Course {
  id: string;
  size: Size;
  files: CourseFiles;
  admin: Caller;
  teacher: Caller;
}

const PAGE = { first: 50, sort: "CREATED", descending: false };

async function importFiles({ id: courseId, teacher }: Course, files: InputFile[], commit = true): Promise<any> {
  const uploadIds = [];
  for (const { name, bytes } of files) uploadIds.push(await teacher.upload(courseId, name, bytes));
  const started = await teacher.mutate("importCreate", { courseId, uploadIds, commit }, "import { id job { id } }");
  await teacher.finished(started.import.job);
  return (await teacher.query(PAGES.OneImport, { id: started.import.id, courseId })).import;
}

/** Starts a job that takes only the course's id, and waits for it. */
export async function runJob({ id: courseId, teacher }: Course, mutation: string): Promise<void> {
  await teacher.finished((await teacher.mutate(mutation, { courseId }, "job { id }")).job);
}

export async function storeCourse(admin: Caller, size: Size, files: CourseFiles, timings: Timings): Promise<Course> {
  const { id } = (await admin.mutate("courseCreate", { name: "Simulated" }, "course { id }")).course;
  const course = { id, size, files, admin, teacher: await admin.instructor(id) };
  await timings.once("Import the bank, until it has estimates", async () => {
    await importFiles(course, [files.bank]);
    await course.teacher.settled(id);
  });
  let importing = true;
  const [{ summary }, reads] = await Promise.all([
    timings.once("Import the term's responses", () =>
      importFiles(course, files.weeks).finally(() => (importing = false)),
    ),
    traffic(
      5,
      () => importing,
      () => admin.query(PAGES.Viewer),
    ),
  ]);
  expectEqual("Failed reads", reads.errors.length, 0);
  timings.note("The slowest read meanwhile", percentile(reads.times, 1));
  expectEqual("Responses", summary.changes.responsesAdded, files.responses);
  expectEqual("New questions", summary.changes.questionsAdded, 0);
  await timings.once("The calibration that follows", () => course.teacher.settled(id));
  return course;
}

export async function timeFeatures(course: Course, server: BuiltServer, timings: Timings): Promise<void> {
  await timeReading(course, timings);
  await timeExports(course, timings);
  await timeMarking(course, timings);
  await timeChanges(course, timings);
  await timeActivities(course, timings);
  await timeAdministration(course, server, timings);
}

async function timeReading({ id, size, teacher }: Course, timings: Timings): Promise<void> {
  // A change of the course comes before each run, so that nothing is served from memory.
  const rename = (run: number): Promise<unknown> => teacher.mutate("courseUpdate", { id, name: `Simulated ${run}` });
  const page = (task: string, name: string, variables: object = {}): Promise<void> =>
    timings.repeated(task, () => teacher.query(PAGES[name], { id, ...variables }), rename);
  const { questions } = (await teacher.query(PAGES.Questions, { id, ...PAGE })).course;
  expectEqual("Questions", questions.totalCount, size.questions + 1);

  await page("The overview", "Overview", { marks: true });
  await page("The course's statistics", "Statistics");
  await page("50 questions", "Questions", PAGE);
  await page("50 questions, hardest first", "Questions", { ...PAGE, sort: "LOGIT", descending: true });
  await page("50 questions, by a search", "Questions", { ...PAGE, filter: { search: "compare" } });
  await timings.repeated("One question's page", (run) =>
    teacher.query(PAGES.QuestionPage, { id: questions.nodes[run].id, students: true }),
  );
  await page("50 students", "Students", { first: 50 });
  await page("The map of questions", "QuestionMap");
  await timings.repeated("Predict a draft's difficulty", (run) => {
    const draft = { type: "ESSAY", text: `${questions.nodes[run].text} Why?` };
    return teacher.query(PAGES.Predict, { courseId: id, draft });
  });
  await timings.repeated("Build two tests of 20 questions", async (seed) => {
    const blueprint = { length: 20, forms: 2, errorRate: 0.4, seed };
    const { testAssembly } = await teacher.query(PAGES.Assembly, { courseId: id, blueprint });
    expectEqual("Forms", testAssembly.forms.length, 2);
  });
}

async function timeExports({ id, teacher }: Course, timings: Timings): Promise<void> {
  for (const format of Object.keys(EXPORT_FORMATS)) {
    await timings.repeated(`Export as \`${format}\``, async () =>
      download((await teacher.query(PAGES.Export, { input: { courseId: id, format } })).export.url),
    );
  }
  const { students } = (await teacher.query(PAGES.Students, { id, first: 5 })).course;
  await timings.repeated("Download one student's data", async (run) =>
    download((await teacher.query(PAGES.StudentData, { id: students.nodes[run].id })).studentData.url),
  );
  await timings.repeated("Download the course's data", async () =>
    download((await teacher.query(PAGES.CourseData, { id })).courseData.url),
  );
}

async function timeMarking(course: Course, timings: Timings): Promise<void> {
  const { id, size, files, teacher } = course;
  await timings.once("Import the essays into that course", () => importFiles(course, [files.essays]));
  await teacher.settled(id);
  const { quizzes } = (await teacher.query(PAGES.MarkingQuizzes, { id })).course;
  const quizId = quizzes.nodes.find((quiz: any) => quiz.awaitingMarkCount === size.students).id;
  await timings.once("Suggest a mark for every essay", async () => {
    await teacher.mutate("markingStart", { quizId });
    await teacher.settled(id);
    await teacher.query(PAGES.Marking, { quizId });
  });
  await timings.repeated("Mark one, and get the next", async (run) => {
    const { task } = await teacher.mutate("markingNext", { quizId }, "task { taskId }");
    await teacher.mutate("markingSubmit", { taskId: task.taskId, score: run % 2 });
    await teacher.query(PAGES.Marking, { quizId });
  });
  await timings.once("Approve all the suggestions", async () => {
    const { revision } = (await teacher.query(PAGES.Marking, { quizId })).marking;
    await teacher.mutate("suggestionsApprove", { quizId, revision, scope: "ALL" });
  });
  await timings.repeated("Export the gradebook", async () => {
    expectEqual("Students", (await teacher.mutate("gradebookExport", { quizId }, "students")).students, size.students);
  });
}

async function timeChanges(course: Course, timings: Timings): Promise<void> {
  const { id, files, teacher } = course;
  await timings.once("Calibrate again", () => runJob(course, "calibrationStart"));
  await timings.once("Train a difficulty model", () => runJob(course, "difficultyModelTrain"));
  await teacher.settled(id);
  await timings.repeated("Write a question", (run) =>
    teacher.mutate("questionCreate", { courseId: id, type: "ESSAY", text: `Explain case ${run}.` }),
  );
  await timings.once("Preview a week that is stored already", async () => {
    const { summary } = await importFiles(course, [files.weeks[0]], false);
    expectEqual("Nothing to change", summary.changesNothing, true);
  });
  await timings.once("Add 200 slides, until the estimates use them", async () => {
    const uploadId = await teacher.upload(id, files.slides.name, files.slides.bytes);
    await teacher.mutate("materialCreate", { courseId: id, uploadId });
    await teacher.settled(id);
  });

  const [question] = (await teacher.query(PAGES.Questions, { id, ...PAGE })).course.questions.nodes;
  const [student] = (await teacher.query(PAGES.Students, { id, first: 1 })).course.students.nodes;
  await timings.once("Correct a key, and rescore", () =>
    teacher.mutate("questionKeyCorrect", { id: question.id, correctOptions: [0, 1] }),
  );
  await timings.once("Erase a student", () => teacher.mutate("studentErase", { id: student.id }));
  await teacher.settled(id);
}

async function timeActivities({ size, admin }: Course, timings: Timings): Promise<void> {
  const exam = await openExam(admin);
  try {
    await timings.once("Read the roster from the LMS", () => exam.readRoster(size.students));
    await timings.repeated("One student's launch and exam, until the LMS has the grade", async (run) => {
      await exam.sit(run);
      await exam.graded(run + 1);
    });
  } finally {
    await exam.stop();
  }
}

async function timeAdministration(
  { id, admin, teacher }: Course,
  { settings }: BuiltServer,
  timings: Timings,
): Promise<void> {
  await timings.repeated("50 entries of the access log", () =>
    admin.query("{ accessLog { totalCount nodes { action name } } }"),
  );
  const [folder, empty] = [temporaryFolder(), await freshDatabase()];
  try {
    await timings.repeated("`itemwise token list`", () => itemwise(["token", "list"], folder, settings));
    // The embedded database can be backed up only while its server is stopped.
    if (settings.DATABASE_URL) {
      await timings.once("`itemwise backup`", () => itemwise(["backup", "backup.gz"], folder, settings));
      await timings.once("`itemwise restore`", () => itemwise(["restore", "backup.gz"], folder, empty.env));
    }
  } finally {
    rmSync(folder, { recursive: true });
    await empty.drop();
  }
  const [essays] = (await teacher.query(PAGES.Imports, { id, first: 5 })).course.imports.nodes.filter(
    ({ status }: any) => status === "COMMITTED",
  );
  await timings.once("Undo the import of the essays", () =>
    teacher.mutate("importUndo", { id: essays.id, discardMarks: true }),
  );
  await timings.once("Erase the course", () => admin.mutate("courseDelete", { id }));
}
