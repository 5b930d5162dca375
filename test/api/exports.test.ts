import { read as readWorkbook, utils } from "@e965/xlsx";
import Papa from "papaparse";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import type { InputFile } from "../../src/domain/dataset.js";
import { read, tarGz, unpack } from "../formats/questions/support.js";
import { ADMIN_BACKUP, GRADES } from "../support/import-files.js";
import { Client, startTestServer, type TestServer } from "../support/server.js";

const EXPORT = `query ($input: ExportInput!) { export(input: $input) { url fileName warnings { code } } }`;
const COURSE = `query ($id: ID!) { course(id: $id) {
  quizzes { nodes { id } } sections { nodes { id } } questions { totalCount nodes { id name version difficulty { logit level } } } } }`;

let server: TestServer;
let instructor: Client;
let courseId: string;
let quizId: string;
let sectionId: string;
let questions: { id: string; name: string; version: number; difficulty: { logit: number; level: number } }[];

async function importInto(id: string, { name, bytes }: InputFile): Promise<void> {
  const uploadIds = [await server.admin.upload(id, name, bytes)];
  await server.admin.mutate("importCreate", { courseId: id, uploadIds, commit: true });
  await server.settled(id);
}

async function link(
  input: object,
  client = instructor,
): Promise<{ url: string; fileName: string; warnings: { code: string }[] }> {
  return (await client.query(EXPORT, { input: { courseId, ...input } })).export;
}

async function download(input: object, client = instructor): Promise<Buffer> {
  const response = await fetch((await link(input, client)).url);
  expect(response.status).toBe(200);
  return Buffer.from(await response.arrayBuffer());
}

beforeAll(async () => {
  server = await startTestServer();
  courseId = await server.course("Statistik für Anfänger");
  instructor = await server.member(courseId);
  const files = unpack(ADMIN_BACKUP.bytes);
  const student = /<attempt id[^]*?<userid>(\d+)/.exec(files["activities/quiz_1/quiz.xml"] as string)![1];
  files["groups.xml"] =
    `<groups><group><name>Lab A</name><group_members><group_member><userid>${student}</userid></group_member></group_members></group></groups>`;
  await importInto(courseId, { name: "quiz.mbz", bytes: tarGz(files) });
  const { course } = await instructor.query(COURSE, { id: courseId });
  [questions, quizId, sectionId] = [course.questions.nodes, course.quizzes.nodes[0].id, course.sections.nodes[0].id];
});
afterAll(() => server.stop());
afterEach(() => void vi.useRealTimers());

describe("results", () => {
  it("as CSV hold the figures that the API gives, for a read-only token too", async () => {
    const csv = await download({ format: "CSV" }, await server.member(courseId, { readOnly: true }));
    const rows = Papa.parse<Record<string, string>>(csv.toString(), { header: true, skipEmptyLines: true }).data;
    expect(rows).toHaveLength(16);
    expect(rows.map((row) => [row.Name, Number(row.Logit)])).toEqual(
      questions.map(({ name, difficulty }) => [name, expect.closeTo(difficulty.logit, 3)]),
    );
    expect(rows.filter((row) => row["Flag codes"].includes("MISKEY")).map((row) => row.Name)).toEqual([
      "S11 Type I (miskeyed)",
    ]);
  });

  it.each([
    { who: "an instructor", token: () => ({}), students: 28 },
    { who: "an assistant of one section", token: () => ({ role: "ASSISTANT", sectionIds: [sectionId] }), students: 1 },
    { who: "a designer", token: () => ({ role: "DESIGNER" }), students: 0 },
    { who: "a token for aggregates", token: () => ({ aggregatesOnly: true }), students: 0 },
  ])("as xlsx list $students students for $who", async ({ token, students }) => {
    const { Sheets } = readWorkbook(await download({ format: "XLSX" }, await server.member(courseId, token())));
    expect(utils.sheet_to_json(Sheets.Questions)).toHaveLength(16);
    expect(utils.sheet_to_json(Sheets.Students)).toHaveLength(students);
  });

  it("as a report come as an attachment that holds its images", async () => {
    const { url, fileName } = await link({ format: "HTML" });
    const response = await fetch(url);
    expect(fileName).toBe("Statistik-für-Anfänger.html");
    expect(response.headers.get("content-disposition")).toMatch(/^attachment; /);
    expect(await response.text()).toContain('src="data:image/png;base64,');
  });
});

describe("questions", () => {
  it("of a quiz keep its random slot in Canvas, and say what Canvas cannot hold", async () => {
    const dataset = await read(await download({ format: "CANVAS_QTI", quizId }));
    expect(dataset.quizzes[0].name).toBe("Midterm quiz");
    expect(dataset.quizzes[0].items.map((item) => item.slot).slice(-4)).toEqual([13, 14, 14, 14]);
    expect((await link({ format: "CANVAS_QTI", quizId })).warnings).toContainEqual({ code: "KEY_SIMPLIFIED" });
  });

  it("that were chosen come in the order given, with their level, chapter and image", async () => {
    const chosen = [questions[15], questions[0], questions[7]];
    const dataset = await read(
      await download({ format: "MOODLE_XML", questionIds: chosen.map(({ id }) => id), name: "Final" }),
    );
    expect(dataset.questions.map(({ id, known }) => [id, known?.level])).toEqual(
      chosen.map(({ name, difficulty }) => [name, difficulty.level]),
    );
    expect([dataset.questions[0].content.chapter, dataset.images.length]).toEqual(["Statistics / Pool", 1]);
  });

  it("imported again, are known as the same questions", async () => {
    await importInto(courseId, { name: "again.xml", bytes: await download({ format: "MOODLE_XML" }) });
    const { course } = await instructor.query(COURSE, { id: courseId });
    expect(course.questions.nodes).toMatchObject(questions.map(({ id, version }) => ({ id, version })));
  });

  it("that are only columns of marks are refused, with the way to get their text", async () => {
    const bare = await server.course();
    await importInto(bare, GRADES);
    const { errors } = await server.admin.send(EXPORT, { input: { courseId: bare, format: "MOODLE_XML" } });
    expect(errors).toMatchObject([{ extensions: { code: "NO_QUESTIONS" } }]);
  });
});

describe("a link", () => {
  it("is not given for another course's quiz or questions, nor to a student", async () => {
    const other = await server.course();
    const code = async (client: Client, input: object): Promise<string | undefined> =>
      (await client.send(EXPORT, { input: { format: "CSV", ...input } })).errors?.[0].extensions.code;
    expect(await code(instructor, { courseId: other })).toBe("NOT_FOUND");
    expect(await code(server.admin, { courseId: other, quizId })).toBe("NOT_FOUND");
    expect(await code(server.admin, { courseId: other, questionIds: [questions[0].id] })).toBe("NOT_FOUND");
    expect(await code(await server.member(courseId, { role: "STUDENT" }), { courseId })).toBe("FORBIDDEN");
  });

  it("stops working when it is altered, its token is revoked, or ten minutes pass", async () => {
    const { secret, token } = await server.admin.mutate(
      "tokenCreate",
      { name: "Brief", courseId },
      "secret token { id }",
    );
    const client = new Client(instructor.url, secret);
    const [brief, lasting] = [await link({ format: "CSV" }, client), await link({ format: "CSV" })];
    const status = async (url: string): Promise<number> => (await fetch(url)).status;
    expect(await status(brief.url)).toBe(200);
    expect(await status(brief.url.replace(".eyJ", ".eyK"))).toBe(404);
    await server.admin.mutate("tokenRevoke", { id: token.id });
    expect([await status(brief.url), await status(lasting.url)]).toEqual([404, 200]);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 11 * 60_000 });
    expect(await status(lasting.url)).toBe(404);
  });
});
