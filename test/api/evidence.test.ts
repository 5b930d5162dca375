import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { localId } from "../../src/resolvers/support/ids.js";
import { importDataset } from "../../src/services/imports.js";
import { type Client, startTestServer, type TestServer } from "../support/server.js";
import { evenly, writtenCourse } from "../support/written-course.js";

const ICE = {
  type: "ESSAY",
  text: "Why does ice float on water?",
  referenceAnswers: ["Ice is less dense, because hydrogen bonds hold its molecules in an open lattice."],
};
const SLIDES =
  "# Lakes\nThey freeze from the top.\n\n# Why ice floats\n- Hydrogen bonds lock the molecules in an open lattice\n- Lower density than water";

let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

async function newCourse() {
  const courseId = await server.course();
  const instructor = await server.member(courseId, { name: "First rater" });
  const create = async (input: object): Promise<string> =>
    (await instructor.mutate("questionCreate", { courseId, ...input }, "question { id }")).question.id;
  const course = async (fields: string) =>
    (
      await instructor.query(`query ($courseId: ID!) { node(id: $courseId) { ... on Course { ${fields} } } }`, {
        courseId,
      })
    ).node;
  return { courseId, instructor, create, course };
}

async function question(client: Client, id: string, fields: string) {
  return (await client.query(`query ($id: ID!) { node(id: $id) { ... on Question { ${fields} } } }`, { id })).node;
}

describe("Bloom levels", () => {
  it("fall from Understand to Remember while the material gives the answer, and show where", async () => {
    const { courseId, instructor, create, course } = await newCourse();
    const id = await create(ICE);
    const fields = "bloom { process processFromWording { level words } context { passages { material page text } } }";
    const before = (await question(instructor, id, fields)).bloom;
    expect(before).toMatchObject({ process: "UNDERSTAND", context: null });
    expect(before.processFromWording.words).toContain("Why");

    const add = async () =>
      instructor.mutate(
        "materialCreate",
        { courseId, uploadId: await instructor.upload(courseId, "week1.md", SLIDES) },
        "material { id }",
      );
    const { material } = await add();
    expect((await add()).material).toEqual(material);
    await server.settled(courseId);
    expect(await course("materials { nodes { name pageCount } }")).toEqual({
      materials: { nodes: [{ name: "week1.md", pageCount: 2 }] },
    });
    const presented = {
      process: "REMEMBER",
      processFromWording: { level: "UNDERSTAND" },
      context: { passages: [{ material: "week1.md", page: 2, text: expect.stringContaining("open lattice") }] },
    };
    expect((await question(instructor, id, fields)).bloom).toMatchObject(presented);
    const draft = `query ($courseId: ID!, $drafts: [QuestionDraftInput!]!) { difficultyPredictions(courseId: $courseId, drafts: $drafts) { ${fields} } }`;
    expect((await instructor.query(draft, { courseId, drafts: [ICE] })).difficultyPredictions).toMatchObject([
      { bloom: presented },
    ]);

    await instructor.mutate("materialDelete", { id: material.id });
    await server.settled(courseId);
    expect((await question(instructor, id, fields)).bloom).toEqual(before);
  });

  it("refuse a file that holds no text", async () => {
    const { courseId, instructor } = await newCourse();
    const uploadId = await instructor.upload(courseId, "blank.txt", " \n");
    expect((await instructor.attempt("materialCreate", { courseId, uploadId })).userErrors).toMatchObject([
      { code: "INVALID_FILE" },
    ]);
  });

  it("are overruled at once, one dimension at a time, and reach the difficulty", async () => {
    const { courseId, instructor, create } = await newCourse();
    const questionId = await create(ICE);
    await create({ type: "ESSAY", text: "Why is the sea salty?" });
    const rate = async (levels: object) =>
      (await instructor.mutate("bloomRatingSet", { questionId, ...levels }, "question { bloom { process knowledge } }"))
        .question.bloom;
    expect(await rate({ process: "EVALUATE" })).toEqual({ process: "EVALUATE", knowledge: "CONCEPTUAL" });
    expect(await rate({ knowledge: "PROCEDURAL" })).toEqual({ process: "EVALUATE", knowledge: "PROCEDURAL" });

    const before = await question(instructor, questionId, "difficulty { logit }");
    await instructor.mutate("calibrationStart", { courseId });
    await server.settled(courseId);
    expect((await question(instructor, questionId, "difficulty { logit }")).difficulty.logit).toBeGreaterThan(
      before.difficulty.logit,
    );
    expect(await rate({ process: null })).toEqual({ process: "UNDERSTAND", knowledge: "PROCEDURAL" });

    const assistant = await server.member(courseId, { role: "ASSISTANT" });
    await expect(assistant.mutate("bloomRatingSet", { questionId, process: "APPLY" })).rejects.toThrow("FORBIDDEN");
  });

  it("give Cohen's κ between raters", async () => {
    const { instructor, create, course } = await newCourse();
    // They agree on 3 of 4, and by chance on (2 × 1 + 2 × 3) / 16 = 0.5.
    for (const [at, [own, other]] of [
      ["APPLY", "APPLY"],
      ["APPLY", "CREATE"],
      ["CREATE", "CREATE"],
      ["CREATE", "CREATE"],
    ].entries()) {
      const questionId = await create({ type: "ESSAY", text: `Question ${at}` });
      await instructor.mutate("bloomRatingSet", { questionId, process: own });
      await instructor.mutate("bloomRatingSet", { questionId, process: other, rater: "Second rater" });
    }
    expect((await course("bloomAgreement { raters dimension questions agreement kappa }")).bloomAgreement).toEqual([
      { raters: ["First rater", "Second rater"], dimension: "PROCESS", questions: 4, agreement: 0.75, kappa: 0.5 },
    ]);
  });
});

describe("a course with written answers", () => {
  let setup: Awaited<ReturnType<typeof newCourse>>;
  beforeAll(async () => {
    setup = await newCourse();
    for (const marked of [0, 25]) {
      const dataset = writtenCourse({ difficulties: evenly(16, 2), students: 25, marked });
      await importDataset(server.ctx, localId("Course", setup.courseId), "Essays", dataset);
      await server.settled(setup.courseId);
    }
  });

  it("shows each source's estimate and weight, and how the estimate moved", async () => {
    const { questions } =
      await setup.course(`questions(first: 1) { nodes { answerVariation { answers } difficultySources { source }
      estimates { nodes { responseCount difficulty { basis } sources { source logit weight } } } } }`);
    const [{ answerVariation, difficultySources, estimates }] = questions.nodes;
    expect(answerVariation.answers).toBe(25);
    expect(difficultySources.map(({ source }: { source: string }) => source)).toEqual([
      "TEXT_MODEL",
      "BLOOM",
      "VARIATION",
      "RESPONSES",
    ]);
    expect(estimates.nodes).toMatchObject([
      { responseCount: 25, difficulty: { basis: "MEASURED" } },
      { responseCount: 0, difficulty: { basis: "PREDICTED" }, sources: [{ source: "BLOOM" }, { source: "VARIATION" }] },
    ]);
    expect(estimates.nodes[1].sources[1].logit).toBeLessThan(0);
  });

  it("has the paper's analyses", async () => {
    const { calibration } = await setup.course(`calibration { sourceWeights { source questions }
      study { models { name p coefficients { term estimate } } means { process knowledge questions } answerSimilarity { rho } } }`);
    const { models, means, answerSimilarity } = calibration.study;
    const variation = models.find(({ name }: { name: string }) => name === "VARIATION");
    expect(variation.p).toBeLessThan(0.001);
    expect(variation.coefficients[0].estimate).toBeLessThan(0);
    expect(answerSimilarity.rho).toBeLessThan(-0.7);
    expect(means).toContainEqual({ process: null, knowledge: null, questions: 16 });
    expect(calibration.sourceWeights).toContainEqual({ source: "VARIATION", questions: 16 });
  });

  it("assembles equal forms that can be saved as quizzes, and refuses what the bank cannot give", async () => {
    const { courseId, instructor } = setup;
    const query = `query ($courseId: ID!, $blueprint: BlueprintInput!) { testAssembly(courseId: $courseId, blueprint: $blueprint) {
      forms { errorRate reliability scoresByAbility { score } questions { id } } } }`;
    const blueprint = { length: 5, forms: 2, errorRate: 0.5, processes: [{ process: "UNDERSTAND", min: 2 }] };
    const { forms } = (await instructor.query(query, { courseId, blueprint })).testAssembly;
    expect(forms).toMatchObject([
      { errorRate: expect.closeTo(0.5, 1) },
      { errorRate: expect.closeTo(forms[0].errorRate, 2) },
    ]);
    const questionIds = forms[0].questions.map(({ id }: { id: string }) => id);
    const { quiz } = await instructor.mutate(
      "quizCreate",
      { courseId, name: "Form A", questionIds },
      "quiz { items { totalCount } }",
    );
    expect(quiz.items.totalCount).toBe(5);

    const codeOf = async (wishes: object) =>
      (await instructor.send(query, { courseId, blueprint: { ...blueprint, ...wishes } })).errors![0].extensions.code;
    expect([await codeOf({ length: 9 }), await codeOf({ errorRate: 50 })]).toEqual([
      "NO_TEST_POSSIBLE",
      "INVALID_INPUT",
    ]);
  });
});
