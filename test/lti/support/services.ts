/* eslint-disable @typescript-eslint/no-explicit-any -- messages have whatever shape the tool gave them */
import express, { type Request, type Response } from "express";
import { type Link, LTI, type Product, ROLE, subjectOf, substitute, type User } from "./claims.js";

const CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission";

export interface Grade {
  /** In the column's own marks. */
  score: number | null;
  time: number;
  comments: number;
  submissions: number;
}

/** `lose` stores the score and then drops the connection, and a promise holds the request until it resolves. */
export type Fault = { status: number; body?: unknown } | "lose" | Promise<void>;

/** The roster and the gradebook, by each LMS's own rules. */
export class LmsServices {
  readonly rosters = new Map<string, User[]>();
  readonly links = new Map<string, Link>();
  readonly posted: any[] = [];
  /** What happens to the next scores, in turn. */
  readonly faults: Fault[] = [];
  /** Subjects for whom the gradebook has no row. */
  readonly ungradable = new Set<string>();
  /** Replaces every reply about results. */
  results: object | null = null;
  private readonly grades = new Map<string, Grade>();

  constructor(
    private readonly product: Product,
    private readonly custom: () => Record<string, string>,
  ) {}

  grade(link: Link, user: User): Grade {
    return this.cell(link.id, subjectOf(this.product, user));
  }

  routes(allowed: (request: Request, scope: string) => boolean) {
    const router = express.Router();
    const needs = (scope: string) => (request: Request, response: Response, next: () => void) =>
      allowed(request, scope)
        ? next()
        : void response.status(401).json({ errors: { message: "Invalid access token" } });
    const lineItem = this.product === "MOODLE" ? "/lineitems/:id/lineitem" : "/lineitems/:id";
    const json = express.json({ type: "application/vnd.ims.lis.v1.score+json" });
    router.get("/members/:course", needs("contextmembership.readonly"), (request, response) =>
      this.members(request, response),
    );
    router.post(`${lineItem}/scores`, needs("score"), json, (request, response) => this.score(request, response));
    router.get(`${lineItem}/results`, needs("result.readonly"), (request, response) => {
      if (this.results) return void response.json(this.results);
      const [id, userId] = [String(request.params.id), String(request.query.user_id)];
      const { score } = this.cell(id, userId);
      response.json([
        { userId, ...(score !== null && { resultScore: score, resultMaximum: this.links.get(id)!.maximum }) },
      ]);
    });
    return router;
  }

  private members(request: Request, response: Response) {
    const course = String(request.params.course);
    const all = this.rosters.get(course) ?? [];
    const from = Number(request.query.from ?? 0);
    const here = new URL(request.originalUrl, `http://${request.headers.host}`);
    here.searchParams.set("from", String(from + 50));
    if (from + 50 < all.length) response.links({ next: here.href });
    const members = all.slice(from, from + 50).map((user) => ({
      status: "Active",
      user_id: subjectOf(this.product, user),
      roles: this.product === "MOODLE" ? [user.roles.includes(ROLE.instructor) ? "Instructor" : "Learner"] : user.roles,
      name: user.name,
      email: user.email,
      lis_person_sourcedid: user.sisId ?? "",
      ...(request.query.rlid === course && {
        message: [
          {
            "https://www.instructure.com/canvas_user_id": Number(user.id),
            [`${LTI}/custom`]: substitute(this.product, here.origin, this.custom(), { user, course }),
          },
        ],
      }),
    }));
    response.json({ context: { id: course }, members });
  }

  private async score(request: Request, response: Response) {
    const { body } = request;
    this.posted.push(body);
    const fault = this.faults.shift();
    if (fault instanceof Promise) await fault;
    else if (typeof fault === "object") return void response.status(fault.status).json(fault.body);

    const moodle = this.product === "MOODLE";
    const link = this.links.get(String(request.params.id));
    if (!link?.maximum || (moodle && request.query.type_id !== "1")) return void response.status(404).end();
    if (this.ungradable.has(body.userId)) {
      const message = "User not found in course or is not a student";
      return void response.status(moodle ? 400 : 422).json({ errors: { type: "unprocessable_entity", message } });
    }
    const grade = this.cell(link.id, body.userId);
    const time = Date.parse(body.timestamp);
    if (moodle && Math.floor(grade.time / 1000) >= Math.floor(time / 1000)) return void response.status(409).end();
    if (!moodle && time < grade.time) {
      const message = `Provided timestamp of ${body.timestamp} before last updated timestamp`;
      return void response.status(400).json({ errors: { type: "bad_request", message } });
    }
    const extension = body[CANVAS_SUBMISSION] ?? {};
    if (body.scoreGiven !== undefined) grade.score = (body.scoreGiven / body.scoreMaximum) * link.maximum;
    else if (!extension.preserve_score) grade.score = null;
    grade.time = time;
    if (body.comment) grade.comments++;
    if (!moodle && extension.new_submission !== false) grade.submissions++;
    if (fault === "lose") request.socket.destroy();
    else response.json({});
  }

  private cell(linkId: string, subject: string): Grade {
    const key = `${linkId} ${subject}`;
    if (!this.grades.has(key)) this.grades.set(key, { score: null, time: 0, comments: 0, submissions: 0 });
    return this.grades.get(key)!;
  }
}
