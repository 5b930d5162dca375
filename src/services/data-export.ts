import type { ObjectLiteral } from "typeorm";
import { ResponseStatus } from "../domain/dataset.js";
import { Course, Platform, Response, Site, Student, Token, TrainedModel, Upload } from "../entities/index.js";
import { jobCaller } from "./access.js";
import { recordAccess } from "./access-log.js";
import { makerOfLink } from "./authentication.js";
import type { App, Context } from "./context.js";
import { requireCourse } from "./courses.js";
import { type ExportLink, LINK_MS } from "./export-links.js";
import { MAX_PAGE_SIZE, pages } from "./listing.js";
import { readableEntities, requireRow, type Rows, scoped } from "./scope.js";
import { students } from "./students.js";

interface Claims {
  courseId: number;
  /** Null for the whole course. */
  studentId: number | null;
  tokenId: number | null;
}

/** Credentials, files in transit, weights that can be trained again, and what belongs to no course. */
const NOT_RECORDS: unknown[] = [Token, Upload, TrainedModel, Platform, Site];
const SECTION_NAMES = `ARRAY(SELECT name FROM section JOIN section_student ON "sectionId" = section.id
  WHERE "studentId" = it.id ORDER BY 1)`;
const STATUS_NAMES = Object.keys(ResponseStatus);

/** A link to all that is stored about one student. */
export async function createStudentDataLink(ctx: Context, studentId: number): Promise<ExportLink> {
  const { courseId } = await requireRow(students(ctx), studentId);
  return createLink(ctx, courseId, studentId);
}

export function createCourseDataLink(ctx: Context, courseId: number): Promise<ExportLink> {
  return createLink(ctx, courseId, null);
}

/** Only those who see every student have `COURSE_MANAGE`. */
async function createLink(ctx: Context, courseId: number, studentId: number | null): Promise<ExportLink> {
  await requireCourse(ctx, courseId, "COURSE_MANAGE");
  const claims: Claims = { courseId, studentId, tokenId: ctx.caller.token?.id ?? null };
  const expiresAt = new Date(Date.now() + LINK_MS);
  const fileName = fileNameOf(claims);
  const url = `${ctx.url}/files/data/${await ctx.keys.sign("data export", claims, expiresAt)}/${fileName}`;
  return { url, fileName, mediaType: "application/json", expiresAt };
}

/** Null for a link that is forged or expired, or whose token has since been revoked. */
export async function linkedData(
  app: App,
  link: string,
): Promise<{ fileName: string; json: AsyncIterable<string> } | null> {
  const claims = await app.keys.verify<Claims>("data export", link);
  const caller = claims && (await makerOfLink(app, claims));
  if (!claims || !caller?.permissions.has("COURSE_MANAGE")) return null;
  const { courseId, studentId } = claims;
  await recordAccess({ ...app, caller }, "EXPORTED", courseId, studentId);
  return { fileName: fileNameOf(claims), json: json({ ...app, caller: jobCaller(courseId) }, studentId) };
}

/** One array of rows for each entity. It follows the read rules, so a new kind of record cannot be forgotten. */
async function* json(ctx: Context, studentId: number | null): AsyncGenerator<string> {
  yield `{"exportedAt":${JSON.stringify(new Date())}`;
  for (const { entity, student } of readableEntities()) {
    if (NOT_RECORDS.includes(entity) || (studentId !== null && !student && entity !== Course)) continue;
    const rows = (): Rows<ObjectLiteral> => {
      const all = scoped(ctx, entity);
      if (entity === Student) all.addSelect(SECTION_NAMES, "sections");
      if (studentId === null || !student) return all;
      // A student's export says what they were asked, and not what the key is.
      if (entity === Response)
        all.addSelect(`(SELECT content->>'text' FROM question_version WHERE id = it."versionId")`, "question");
      return all.andWhere(`${student} = :studentId`, { studentId });
    };
    const order = ctx.db.source.getMetadata(entity).primaryColumns.map((column) => `it."${column.databaseName}"`);
    yield `,\n${JSON.stringify(entity.name)}:[`;
    for (let after: string | undefined, more = true; more;) {
      const [{ edges, hasNextPage }] = await pages(ctx, { rows: rows(), order }, [0], { first: MAX_PAGE_SIZE, after });
      yield (after ? "," : "") + edges.map(({ node }) => `\n${JSON.stringify(readable(entity, node))}`).join();
      [after, more] = [edges.at(-1)?.cursor, hasNextPage];
    }
    yield "]";
  }
  yield "}\n";
}

function readable(
  entity: unknown,
  { sortKey: _sortKey, listedUnder: _listedUnder, ...row }: ObjectLiteral,
): ObjectLiteral {
  if (entity === Response) return { ...row, status: STATUS_NAMES[row.status as number] };
  return Buffer.isBuffer(row.bytes) ? { ...row, bytes: row.bytes.toString("base64") } : row;
}

function fileNameOf({ courseId, studentId }: Claims): string {
  return studentId === null ? `course-${courseId}.json` : `student-${studentId}.json`;
}
