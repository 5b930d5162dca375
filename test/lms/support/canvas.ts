/* eslint-disable @typescript-eslint/no-explicit-any -- records have whatever shape Canvas gives them */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import express, { type Request, type Response } from "express";
import { classicQuestions, history, NEW_ITEMS, NEW_REPORT, STUDENTS } from "./quizzes.js";

export const KEY = { clientId: "10000000000042", clientSecret: "secret-of-the-key" };
/** Canvas caps `per_page` at a number that it does not state. */
const PAGE = 7;

/** Returns true if it has answered the request in Canvas's place. */
type Fault = (request: Request, response: Response) => boolean | void;

/** Canvas's OAuth2 and REST API on loopback, as its documentation and source describe them. */
export class TestCanvas {
  url = "";
  /** Who is signed in to Canvas when the consent page opens. */
  user = { id: "3", name: "Test Teacher" };
  submissions = history();
  report = NEW_REPORT;
  reportUrl = "/files/1/download";
  includeAllowed = true;
  fault: Fault | null = null;
  requests: string[] = [];
  /** Each PUT that was carried out. */
  writes: any[] = [];
  /** The scopes and the user of each code, refresh token and access token. */
  readonly grants = new Map<string, { kind: string; scopes: string[]; userId: string }>();
  private server!: Server;

  static async start() {
    const canvas = new TestCanvas();
    canvas.server = canvas.routes().listen(0, "127.0.0.1");
    await once(canvas.server, "listening");
    canvas.url = `http://127.0.0.1:${(canvas.server.address() as AddressInfo).port}`;
    return canvas;
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  reset() {
    const { url: _url, server: _server, ...fresh } = new TestCanvas() as any;
    Object.assign(this, fresh);
  }

  expire(kind: "access" | "refresh") {
    for (const [secret, grant] of this.grants) if (grant.kind === kind) this.grants.delete(secret);
  }

  /** A student's answer to a question, as it now stands. */
  answer(userId: string, questionId: number, attempt = 1) {
    const { submission_history } = this.submissions.find(({ user_id }) => user_id === userId)!;
    const version = submission_history.findLast((each: any) => each.attempt === attempt);
    return version.submission_data.find(({ question_id }: any) => question_id === questionId);
  }

  private routes() {
    const app = express().use(express.urlencoded(), express.json());
    app.use((request, response, next) => {
      this.requests.push(`${request.method} ${request.originalUrl}`);
      if (!this.fault?.(request, response)) next();
    });
    const issue = (kind: string, grant: { scopes: string[]; userId: string }) => {
      const secret = `${kind}-${randomUUID()}`;
      this.grants.set(secret, { ...grant, kind });
      return secret;
    };
    const bearer = (request: Request) => request.headers.authorization?.replace("Bearer ", "") ?? "";
    app.get("/login/oauth2/auth", ({ query }: any, response) => {
      if (query.client_id !== KEY.clientId || query.response_type !== "code") return void response.status(401).end();
      const code = issue("code", { scopes: query.scope.split(" "), userId: this.user.id });
      response.redirect(`${query.redirect_uri}?${new URLSearchParams({ code, state: query.state })}`);
    });
    app.post("/login/oauth2/token", ({ body }, response) => {
      if (body.client_secret !== KEY.clientSecret) return void response.status(401).json({ error: "invalid_client" });
      const first = body.grant_type === "authorization_code";
      const grant = this.grants.get(first ? body.code : body.refresh_token);
      if (grant?.kind !== (first ? "code" : "refresh"))
        return void response.status(400).json({ error: "invalid_grant" });
      this.grants.delete(body.code);
      const refresh = first && { refresh_token: issue("refresh", grant) };
      response.json({ access_token: issue("access", grant), expires_in: 3600, user: this.user, ...refresh });
    });
    app.delete("/login/oauth2/token", (request, response) => {
      if (this.grants.has(bearer(request))) this.grants.clear();
      response.json({});
    });
    app.get("/files/1/download", (_request, response) => response.redirect("/files/1/report.csv"));
    app.get("/files/1/report.csv", (_request, response) => void response.type("csv").send(this.report));

    /** A list is paged, and undefined is a 404. Each route needs the scope of its own name. */
    const api = (method: "GET" | "PUT" | "POST", path: string, answer: (request: any) => unknown) =>
      app[method.toLowerCase() as "get"](path, (request, response) => {
        const grant = this.grants.get(bearer(request));
        if (grant?.kind !== "access") response.set("WWW-Authenticate", 'Bearer realm="canvas-lms"');
        if (grant?.kind !== "access" || !grant.scopes.includes(`url:${method}|${path}`))
          return void response.status(401).json({ errors: [{ message: "Invalid access token." }] });
        const found = answer(request);
        response.set({ "X-Request-Cost": "0.1", "X-Rate-Limit-Remaining": "699.9" });
        if (found === undefined) return void response.status(404).json({ errors: [{ message: "Not found" }] });
        if (!Array.isArray(found)) return void response.json(found);
        const url = new URL(request.originalUrl, this.url);
        const from = Number(url.searchParams.get("page")?.replace("bookmark:", "") ?? 0);
        const links = [`<${url}>; rel="current"`];
        url.searchParams.set("page", `bookmark:${from + PAGE}`);
        if (from + PAGE < found.length) links.push(`<${url}>; rel="next"`);
        response.set("Link", links.join(",")).json(found.slice(from, from + PAGE));
      });
    const included = ({ query }: any, name: string, record: any) =>
      record && (this.includeAllowed && query["include[]"] === name ? record : { ...record, [name]: undefined });

    const course = "/api/v1/courses/:course_id";
    const quizzes = [
      { id: "11", title: "Week 1", quiz_type: "assignment", assignment_id: "21", access_code: "not-to-be-stored" },
      { id: "12", title: "Practice", quiz_type: "practice_quiz", assignment_id: null },
      { id: "13", title: "Opinions", quiz_type: "survey", assignment_id: null },
    ];
    const sections = ["A", "B"].map((name, at) => ({ name, students: STUDENTS.filter((_, n) => n % 2 === at) }));
    api("GET", `${course}/users/:id`, ({ params }) => ({ id: params.id.replace("lti_1_3_id:5f1c0a52-lti-", "") }));
    api("GET", `${course}/sections`, (request) => sections.map((section) => included(request, "students", section)));
    api("GET", `${course}/quizzes`, () => quizzes);
    api("GET", `${course}/quizzes/:id`, ({ params }) => quizzes.find(({ id }) => id === params.id));
    api("GET", `${course}/quizzes/:quiz_id/questions`, ({ params, query }) => {
      const seen = this.submissions.flatMap((each) => each.submission_history);
      const version = seen.find(
        ({ id, attempt }) => id === query.quiz_submission_id && attempt === Number(query.quiz_submission_attempt),
      );
      const ids = version?.submission_data.map(({ question_id }: any) => String(question_id));
      return classicQuestions(params.quiz_id).filter(({ id, quiz_group_id }) => ids?.includes(id) ?? !quiz_group_id);
    });
    api("GET", `${course}/quizzes/:quiz_id/groups/:id`, () => ({ pick_count: 1, question_points: 3 }));
    api("GET", `${course}/assignments`, () => [
      ...Array.from({ length: 9 }, (_, at) => ({ id: String(40 + at), name: "Homework" })),
      { id: "22", name: "Week 2", is_quiz_lti_assignment: true },
    ]);
    const submissions = `${course}/assignments/:assignment_id/submissions`;
    api("GET", submissions, (request) => this.submissions.map((each) => included(request, "submission_history", each)));
    api("GET", `${submissions}/:user_id`, (request) =>
      included(
        request,
        "submission_history",
        this.submissions.find(({ user_id }) => user_id === request.params.user_id),
      ),
    );
    api("PUT", `${course}/quizzes/:quiz_id/submissions/:id`, ({ params, body }) => {
      const [{ attempt, questions }] = body.quiz_submissions;
      const owner = this.submissions.find((each) => each.submission_history.some(({ id }: any) => id === params.id));
      for (const [id, { score, comment }] of Object.entries<any>(owner ? questions : {})) {
        const marked = { points: score, correct: "defined", ...(comment !== undefined && { more_comments: comment }) };
        Object.assign(this.answer(owner!.user_id, Number(id), attempt), marked);
        this.writes.push({ user: owner!.user_id, attempt, id, score });
      }
      return owner && { quiz_submissions: [] };
    });

    const newQuiz = "/api/quiz/v1/courses/:course_id/quizzes/:assignment_id";
    api("GET", `${newQuiz}/items`, () => NEW_ITEMS);
    api("POST", `${newQuiz}/reports`, () => ({ id: "5", workflow_state: "queued", results: null }));
    api("GET", "/api/v1/progress/:id", () => {
      return { id: "5", workflow_state: "completed", results: { url: new URL(this.reportUrl, this.url).href } };
    });
    return app;
  }
}
