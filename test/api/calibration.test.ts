/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import type { Dataset } from "../../src/domain/dataset.js";
import { readFiles } from "../../src/formats/read-files.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { importDataset } from "../../src/services/imports.js";
import { expectSameFigures } from "../support/assert-figures.js";
import { BACKUP, GRADES, RESPONSES } from "../support/import-files.js";
import { DEFAULTS } from "../support/score-datasets.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { simulateCourse } from "../support/simulated-course.js";

const COMPARISON = "group responses successRate othersSuccessRate oddsRatio delta seLogOdds chiSquare p";
const QUESTION = `id name version excluded options { text correct credit } acceptedAnswers { text } prior { mean sd }
  flags { code message reason remedy suggestedKey } dismissedFlags { code } rescoredResponses { totalCount }
  statistics { responses facility itemRest infit outfit notes { code message }
    measure { scale logit se low high steps stepSe credits errorRate }
    abilityGroups { ability share count } options { count share shareByAbility meanAbility restCorrelation }
    sections { ${COMPARISON} } sittings { ${COMPARISON} } closest { q3 question { name } } }`;
const REGRADINGS = "regradings { quiz { name } message steps students { id } }";
const RESCORING = `question { version } changes { before after maxScore attempt { student { id } } } unknownAnswers markedByHand ${REGRADINGS}`;

let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

const moodleSample = () => readFiles([BACKUP, GRADES, RESPONSES]);

async function courseOf(dataset: Dataset) {
  const id = await server.course();
  const client = await server.member(id);
  const add = (more: Dataset) => importDataset(server.ctx, localId("Course", id), "Test", more);
  const read = async (selection: string) => {
    await server.settled(id);
    return (await client.query(`{ course(id: "${id}") { ${selection} } }`)).course;
  };
  const questions = async (): Promise<any[]> => (await read(`questions { nodes { ${QUESTION} } }`)).questions.nodes;
  const question = async (name: string) => (await questions()).find((each) => each.name.startsWith(name));
  const recalibrate = () => client.mutate("calibrationStart", { courseId: id });
  await add(dataset);
  return { id, client, add, read, questions, question, recalibrate };
}

describe("the Moodle sample", () => {
  let course: Awaited<ReturnType<typeof courseOf>>;
  beforeAll(async () => void (course = await courseOf(await moodleSample())));

  it("has, through the API, the figures that its files give", async () => {
    const dataset = await moodleSample();
    const expected = calibrateCourse(dataset, DEFAULTS);
    const nameOf = (id: string) => dataset.questions.find((question) => question.id === id)!.content.name;
    const stored = await course.questions();
    expected.questions.forEach(({ closest, flags, measure, ...figures }, index) => {
      const own = stored.find(({ name }) => name === dataset.questions[index].content.name);
      expectSameFigures(own.flags, flags);
      expectSameFigures(own.statistics, {
        ...figures,
        measure: { ...measure, scale: own.statistics.measure.scale },
        closest: closest && { q3: closest.q3, question: { name: nameOf(closest.questionId) } },
      });
    });
    const { calibration, quizzes } = await course.read(`
      calibration { scales { reliability wleReliability logLikelihood meanQ3 information { ability information }
        andersen { likelihoodRatio df p questionCount } } }
      quizzes { nodes { statistics { alpha completeAttempts information { ability information } } } }`);
    const { reliability, wleReliability, logLikelihood, meanQ3, information, andersen } = expected.scales[0];
    expectSameFigures(calibration.scales, [
      { reliability, wleReliability, logLikelihood, meanQ3, information, andersen },
    ]);
    expectSameFigures(quizzes.nodes[0].statistics, expected.quizzes[0]);
  });

  it("makes a question harder for a weak student than for a strong one", async () => {
    const { students } = await course.read("students { nodes { id ability { eap } } }");
    const ranked = students.nodes
      .filter(({ ability }: any) => ability)
      .sort((a: any, b: any) => a.ability.eap - b.ability.eap);
    const { id, statistics } = await course.question("S01");
    const field = (args: string) => `fieldDifficulty${args} { logit errorRate studentCount }`;
    const query = `{ question(id: "${id}") { all: ${field("")}
      weak: ${field(`(studentIds: ["${ranked[0].id}"])`)} strong: ${field(`(studentIds: ["${ranked.at(-1).id}"])`)} } }`;
    const { all, weak, strong } = (await course.client.query(query)).question;
    expect(weak).toMatchObject({
      logit: expect.closeTo(statistics.measure.logit - ranked[0].ability.eap, 9),
      studentCount: 1,
    });
    expect(weak.errorRate).toBeGreaterThan(2 * strong.errorRate);
    expect(all).toMatchObject({ errorRate: expect.closeTo(1 - statistics.facility, 1), studentCount: 28 });
    const designer = await server.member(course.id, { role: "DESIGNER" });
    expect((await designer.send(query)).errors![0].extensions.code).toBe("FORBIDDEN");
  });

  it("keeps a dismissed flag aside through a new calibration, until it is brought back", async () => {
    const { id } = await course.question("S11");
    const flagged = async () =>
      (await course.read("questions(filter: { flagged: true }) { totalCount }")).questions.totalCount;
    expect((await course.client.attempt("questionFlagDismiss", { id, code: "DIF" })).userErrors).toMatchObject([
      { code: "NOT_FLAGGED" },
    ]);
    const { question } = await course.client.mutate(
      "questionFlagDismiss",
      { id, code: "MISKEY" },
      "question { flags { code } }",
    );
    expect(question.flags).toEqual([]);
    await course.recalibrate();
    expect(await course.question("S11")).toMatchObject({ flags: [], dismissedFlags: [{ code: "MISKEY" }] });
    expect(await flagged()).toBe(0);
    await course.client.mutate("questionFlagDismiss", { id, code: "MISKEY", dismissed: false });
    expect(await flagged()).toBe(1);
  });

  it("takes an excluded question out of the abilities, and says what to do in Moodle", async () => {
    const { id } = await course.question("S11");
    const { regradings } = await course.client.mutate("questionExclude", { id }, REGRADINGS);
    expect(regradings).toMatchObject([{ message: expect.stringMatching(/No grade .* changes in Moodle/) }]);
    expect(regradings[0].steps[0]).toContain("maximum mark to 0");
    expect(await course.question("S11")).toMatchObject({
      excluded: true,
      flags: [],
      statistics: { responses: 28, measure: {} },
    });
    expect((await course.read("calibration { scales { questionCount } }")).calibration.scales).toEqual([
      { questionCount: 15 },
    ]);
    expect((await course.client.mutate("questionExclude", { id, excluded: false }, REGRADINGS)).regradings).toEqual([]);
  });

  it.each([
    ["S11", { correctOptions: [9] }, "INVALID_INPUT"],
    ["S11", { correctOptions: [] }, "INVALID_INPUT"],
    ["S11", { acceptedAnswers: [{ text: "x" }] }, "INVALID_INPUT"],
    ["S05", { acceptedAnswers: [] }, "NO_KEY"],
  ])("refuses to give %s the key %j", async (name, key, code) => {
    const { id, version } = await course.question(name);
    expect((await course.client.attempt("questionKeyCorrect", { id, ...key })).userErrors).toMatchObject([{ code }]);
    expect(await course.question(name)).toMatchObject({ version });
  });

  it("changes no mark when a question is rescored by the key that Moodle used", async () => {
    const keyed = (await course.questions()).filter(
      ({ options, acceptedAnswers }) => options.length + acceptedAnswers.length > 0,
    );
    expect(keyed.length).toBeGreaterThan(8);
    // An English Moodle refuses the decimal comma in "7,2", which our key accepts.
    for (const { id, name } of keyed.filter(({ name }) => !name.startsWith("S06"))) {
      expect((await course.client.mutate("questionKeyCorrect", { id, dryRun: true }, RESCORING)).changes, name).toEqual(
        [],
      );
    }
  });

  it("rescores by the suggested key, lists who is affected, and can be put back", async () => {
    const before = await course.question("S11");
    const others = async () =>
      (await course.questions()).filter(({ id }) => id !== before.id).map(({ statistics }) => statistics.measure.logit);
    const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
    const origin = mean(await others());
    const input = { id: before.id, correctOptions: before.flags[0].suggestedKey };
    expect(before.options[input.correctOptions[0]].text).toBe("Rejecting a true null hypothesis");

    const designer = await server.member(course.id, { role: "DESIGNER" });
    await expect(designer.mutate("questionKeyCorrect", input)).rejects.toThrow("FORBIDDEN");
    const preview = await course.client.mutate("questionKeyCorrect", { ...input, dryRun: true }, RESCORING);
    expect(await course.question("S11")).toEqual(before);
    const done = await course.client.mutate("questionKeyCorrect", input, RESCORING);
    expect(done).toEqual({ ...preview, question: { version: before.version + 1 } });
    // Of 28 first attempts, 19 chose the right answer, 5 the old key and 3 another, and one is blank.
    expect(done.regradings[0].students.length).toBeGreaterThanOrEqual(19 + 5);
    expect(new Set(done.changes.map(({ attempt }: any) => attempt.student.id))).toEqual(
      new Set(done.regradings[0].students.map(({ id }: any) => id)),
    );
    expect(done.regradings[0].steps.join(" ")).toContain("Regrade");

    const after = await course.question("S11");
    expect(after).toMatchObject({
      flags: [],
      statistics: { facility: expect.closeTo(19 / 28, 9) },
      rescoredResponses: { totalCount: done.changes.length },
    });
    expect(Math.abs(mean(await others()) - origin)).toBeLessThan(0.05);
    const { question } = await course.client.query(
      `{ question(id: "${before.id}") { rescoredResponses(first: 1) { nodes { marks { origin } } } } }`,
    );
    expect(question.rescoredResponses.nodes).toEqual([{ marks: [{ origin: "KEY" }] }]);

    await course.add(await moodleSample());
    expect((await course.question("S11")).statistics.facility).toBeCloseTo(19 / 28, 9);
    await course.client.mutate("questionKeyCorrect", {
      id: before.id,
      correctOptions: [before.options.findIndex(({ correct }: any) => correct)],
    });
    expect(await course.question("S11")).toMatchObject({
      options: before.options,
      flags: [{ code: "MISKEY" }],
      rescoredResponses: { totalCount: 0 },
    });
  });

  it("widens a short-answer key, and leaves a person's mark alone", async () => {
    const { id, acceptedAnswers } = await course.question("S05");
    const { question } = await course.client.query(
      `{ question(id: "${id}") { responses(status: MARKED) { nodes { id score maxScore } } } }`,
    );
    const short = question.responses.nodes.filter(({ score, maxScore }: any) => score < maxScore);
    await course.client.mutate("responseMark", { id: short[0].id, score: 0 });
    const input = { id, acceptedAnswers: [{ text: acceptedAnswers[0].text }, { text: "*" }] };
    const { changes, markedByHand } = await course.client.mutate("questionKeyCorrect", input, RESCORING);
    expect([changes.length, markedByHand]).toEqual([short.length - 1, 1]);
    expect(changes.map(({ after, maxScore }: any) => after / maxScore)).toEqual(changes.map(() => 1));
  });

  it("moves a question towards its prior", async () => {
    const { id, statistics } = await course.question("S01");
    expect(
      (await course.client.attempt("questionPriorSet", { id, prior: { mean: 0, sd: 0 } })).userErrors,
    ).toMatchObject([{ field: "prior" }]);
    await course.client.mutate("questionPriorSet", { id, prior: { mean: 2, sd: 0.3 } });
    const after = await course.question("S01");
    expect(after.prior).toEqual({ mean: 2, sd: 0.3 });
    expect(after.statistics.measure.logit).toBeGreaterThan(statistics.measure.logit + 1);
  });
});

it("checks each question for fairness once students are put into sections", async () => {
  const dataset = simulateCourse({ seed: 1, students: 300, questions: 10, fault: "DIF" });
  const evening = dataset.students.filter(({ sections }) => sections[0] === "Evening").map(({ id }) => id);
  for (const student of dataset.students) Object.assign(student, { sections: [], name: student.id });
  const course = await courseOf(dataset);
  const { students } = await course.read("students(first: 500) { nodes { id name } }");
  const studentIds = students.nodes.filter(({ name }: any) => evening.includes(name)).map(({ id }: any) => id);
  const first = async () => (await course.questions())[0];
  expect(await first()).toMatchObject({ flags: [], statistics: { sections: [] } });

  const { section } = await course.client.mutate(
    "sectionCreate",
    { courseId: course.id, name: "Late", studentIds: studentIds.slice(1) },
    "section { id }",
  );
  expect(
    (await course.client.attempt("sectionCreate", { courseId: course.id, name: "Late" })).userErrors,
  ).toMatchObject([{ code: "NAME_TAKEN" }]);
  await course.client.mutate("sectionUpdate", {
    id: section.id,
    name: "Evening",
    addStudentIds: studentIds,
    removeStudentIds: studentIds.slice(-2),
  });
  const { id, ...flagged } = await first();
  expect(flagged).toMatchObject({
    flags: [{ code: "DIF", reason: expect.stringContaining('harder for "Evening"') }],
    statistics: { sections: [{ group: "Evening", responses: 148 }] },
  });
  const { question } = await course.client.query(
    `{ question(id: "${id}") { fieldDifficulty(sectionId: "${section.id}") { studentCount } } }`,
  );
  expect(question.fieldDifficulty).toEqual({ studentCount: 148 });

  await course.client.mutate("sectionDelete", { id: section.id });
  expect(await first()).toMatchObject({ flags: [], statistics: { responses: 300, sections: [] } });
});
