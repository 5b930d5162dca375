/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { afterAll, beforeAll, expect, it } from "vitest";
import { readFiles } from "../../src/formats/read-files.js";
import { localId, responseId } from "../../src/resolvers/support/ids.js";
import { teacher } from "../lti/support/claims.js";
import { launch, registeredLms } from "../lti/support/launch.js";
import type { TestLms } from "../lti/support/lms.js";
import { ADMIN_BACKUP, GRADES, RESPONSES } from "../support/import-files.js";
import { Client } from "../support/server.js";
import type { World } from "./support/world.js";

/** The plugin's packages are laid out as backups, so a backup stands in for one. The real plugin is in test/moodle. */
export function connectorTests(world: World) {
  let lms: TestLms;
  let connector: Client;
  let instructor: Client;
  let courseId: string;
  let siteKey: string;
  let siteId: string;
  const open = (contextId: string, more = {}) =>
    connector.attempt(
      "connectorCourseOpen",
      { siteUrl: lms.issuer, siteKey, contextId, name: "New", ...more },
      "courseId",
    );
  const marks = (id = courseId) =>
    connector.send(`{ connectorMarks(courseId: "${id}") { markId share startedAt markerId entryId userId } }`);
  const sql = (query: string) => world.server.ctx.db.query<any>(query, [localId("Course", courseId)]);

  beforeAll(async () => {
    const { server } = world;
    lms = await registeredLms(server, "MOODLE");
    ({ client: instructor, courseId } = await launch(lms, { user: teacher, course: "2" }));
    const { platforms } = await server.admin.query("{ platforms { nodes { product sites { nodes { id } } } } }");
    siteId = platforms.nodes.find(({ product }: any) => product === "MOODLE").sites.nodes[0].id;
    connector = new Client(
      server.localUrl,
      (await server.admin.mutate("tokenCreate", { name: "M", siteId }, "secret")).secret,
    );
    siteKey = (await readFiles([ADMIN_BACKUP])).quizzes[0].aliases[0].split(":")[1];
  });
  afterAll(() => lms.stop());

  it("reaches a course of its own making at once, any other once allowed, and none from a copy of the site", async () => {
    expect((await open("7")).courseId).toBe((await launch(lms, { user: teacher, course: "7" })).courseId);
    expect((await open("2")).courseId).toBeNull();
    expect((await marks()).errors).toMatchObject([{ extensions: { code: "NOT_FOUND" } }]);
    await expect(connector.attempt("connectorAllow", { courseId, allowed: true })).rejects.toThrow("FORBIDDEN");
    await instructor.mutate("connectorAllow", { courseId, allowed: true });
    expect((await open("2")).courseId).toBe(courseId);
    expect((await open("2", { siteUrl: "https://copy.invalid" })).userErrors).toMatchObject([{ code: "WRONG_SITE" }]);
    expect((await marks((await world.enter("first")).courseId)).errors).toMatchObject([
      { extensions: { code: "NOT_FOUND" } },
    ]);
    await expect(instructor.query(`{ connectorMarks(courseId: "${courseId}") { markId } }`)).rejects.toThrow(
      "FORBIDDEN",
    );
  });

  it("imports onto what reports have brought, and puts their attempts on the true clock", async () => {
    const uploadIds = await Promise.all(
      [GRADES, RESPONSES].map(({ name, bytes }) => instructor.upload(courseId, name, bytes)),
    );
    await instructor.mutate("importCreate", { courseId, uploadIds, commit: true });
    await world.server.settled(courseId);
    const before = await sql(
      `UPDATE attempt SET "startedAt" = "startedAt" + interval '5.5 hours' WHERE "courseId" = $1 RETURNING id`,
    );
    const wrong = await connector.attempt("connectorImport", {
      uploadId: await connector.upload(courseId, "x", GRADES.bytes),
    });
    expect(wrong.userErrors).toMatchObject([{ code: "INVALID_FILE" }]);
    await connector.mutate("connectorImport", {
      uploadId: await connector.upload(courseId, "Quiz", ADMIN_BACKUP.bytes),
    });
    const after = await sql(`SELECT "startedAt", zoneless FROM attempt WHERE "courseId" = $1`);
    expect(after).toHaveLength(before.length);
    expect(after.map(({ startedAt }) => Math.floor(startedAt / 60_000)).sort()).toEqual(
      (await readFiles([ADMIN_BACKUP])).attempts.map(({ startedAt }) => Math.floor(startedAt! / 60_000)).sort(),
    );
    expect(await sql(`SELECT id FROM upload WHERE "courseId" = $1`)).toEqual([]);
  });

  it("reads difficulties, but no question, student or answer, and gives no mark", async () => {
    await world.server.settled(courseId);
    const ask = async (digest: string) =>
      (
        await connector.query(
          `{ it: connectorDifficulties(courseId: "${courseId}", digest: "${digest}") { digest questions { flags { code } } } }`,
        )
      ).it;
    const { digest, questions } = await ask("");
    expect(questions).toContainEqual({ flags: expect.arrayContaining([{ code: "MISKEY" }]) });
    expect((await ask(digest)).questions).toBeNull();
    for (const field of ["questions", "students", "quizzes"]) {
      await expect(connector.query(`{ course(id: "${courseId}") { ${field} { totalCount } } }`)).rejects.toThrow(
        "FORBIDDEN",
      );
    }
    const [response] = await sql(`SELECT * FROM response WHERE "courseId" = $1 LIMIT 1`);
    await expect(connector.attempt("responseMark", { id: responseId(response), score: 0 })).rejects.toThrow(
      "FORBIDDEN",
    );
  });

  it("reaches no instructor's import, and creates no course if it is read-only", async () => {
    const uploadIds = [await instructor.upload(courseId, GRADES.name, GRADES.bytes)];
    const { id } = (await instructor.mutate("importCreate", { courseId, uploadIds }, "import { id }")).import;
    await world.server.settled(courseId);
    await expect(connector.query(`{ course(id: "${courseId}") { imports { totalCount } } }`)).rejects.toThrow(
      "FORBIDDEN",
    );
    for (const mutation of ["importCommit", "importCancel"]) {
      await expect(connector.attempt(mutation, { id })).rejects.toThrow("FORBIDDEN");
    }
    await instructor.mutate("importCancel", { id });

    const { secret } = await world.server.admin.mutate("tokenCreate", { name: "R", siteId, readOnly: true }, "secret");
    const course = { siteUrl: lms.issuer, siteKey, contextId: "8", name: "New" };
    await expect(new Client(world.server.localUrl, secret).attempt("connectorCourseOpen", course)).rejects.toThrow(
      "FORBIDDEN",
    );
  });

  it("is offered a person's latest mark until it reports on it, in that course alone", async () => {
    expect((await marks()).data.connectorMarks).toEqual([]);
    const [response] = await sql(`SELECT * FROM response WHERE "courseId" = $1 AND status = 2 LIMIT 1`);
    for (const score of [0, response.maxScore])
      await instructor.mutate("responseMark", { id: responseId(response), score });
    const offered = (await marks()).data.connectorMarks;
    const id = expect.stringMatching(/^\d+$/);
    expect(offered).toMatchObject([{ share: 1, markerId: teacher.id, entryId: id, userId: id }]);
    const outcomes = [{ markId: offered[0].markId, status: "WRITTEN" }];
    await connector.mutate("connectorMarksReport", { courseId: (await open("7")).courseId, outcomes });
    expect((await marks()).data.connectorMarks).toEqual(offered);
    await connector.mutate("connectorMarksReport", { courseId, outcomes });
    expect((await marks()).data.connectorMarks).toEqual([]);
  });

  it("makes the marking loop promise write-back only while it is connected", async () => {
    const { course } = await instructor.query(`{ course(id: "${courseId}") { quizzes { nodes { id } } } }`);
    const query = `{ marking(quizId: "${course.quizzes.nodes[0].id}") { destination { kind } } }`;
    expect((await instructor.query(query)).marking.destination.kind).toBe("PASSBACK");
    await connector.mutate("connectorCourseClose", { courseId });
    expect((await instructor.query(query)).marking.destination.kind).toBe("GRADEBOOK_FILE");
  });
}
