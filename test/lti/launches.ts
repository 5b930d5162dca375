import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { UnsecuredJWT } from "jose";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { localId } from "../../src/resolvers/support/ids.js";
import { readConfig } from "../../src/server/config.js";
import { createHttpApp } from "../../src/server/http.js";
import { RateLimiter } from "../../src/server/rate-limit.js";
import { frameAncestors } from "../../src/services/platforms/platforms.js";
import { type Claims, LTI, ROLE, student, teacher } from "./support/claims.js";
import { codeOf, launch, login, postForm, registeredLms, sendLaunch } from "./support/launch.js";
import { newKey, type TestLms } from "./support/lms.js";
import { platformOf, PRODUCTS, another, world } from "./support/world.js";

const visit = { user: teacher, course: "launches" };
const now = () => Math.floor(Date.now() / 1000);
const stranger = newKey();

type Forgery = (lms: TestLms, claims: Claims) => Promise<string> | string;
const changed =
  (changes: Claims): Forgery =>
  (lms, claims) =>
    lms.sign({ ...claims, ...changes });
const without = (claim: string) => changed({ [claim]: undefined });
const timed =
  (iat: number, exp: number): Forgery =>
  (lms, claims) =>
    lms.sign({ ...claims, iat: now() + iat, exp: now() + exp });

const REFUSED: [string, Forgery, string?][] = [
  ["no kid", (lms, claims) => lms.sign(claims, { kid: undefined })],
  ["an unknown kid", (lms, claims) => lms.sign(claims, { kid: "unknown" })],
  ["a wrong LTI version", changed({ [`${LTI}/version`]: "1.1.0" })],
  ["no LTI version", without(`${LTI}/version`)],
  [
    "a JWT that is no LTI message",
    (lms, { iss, aud, sub, iat, exp, nonce }) => lms.sign({ iss, aud, sub, iat, exp, nonce }),
  ],
  ["text that is no JWT", () => "no.token"],
  ["an exp in the past", timed(-700, -600), "LAUNCH_EXPIRED"],
  ["an iat in the future", timed(600, 700), "LAUNCH_EXPIRED"],
  ["an iat long ago", timed(-86_400, 60), "LAUNCH_EXPIRED"],
  ["no exp", without("exp"), "LAUNCH_EXPIRED"],
  ["no iat", without("iat"), "LAUNCH_EXPIRED"],
  ["no message type", without(`${LTI}/message_type`)],
  ["no roles claim", without(`${LTI}/roles`)],
  ["roles that are no list", changed({ [`${LTI}/roles`]: "Instructor" })],
  ["no deployment id", without(`${LTI}/deployment_id`)],
  ["no resource link id", changed({ [`${LTI}/resource_link`]: { title: "x" } })],
  ["no sub", without("sub")],
  ["a wrong audience", changed({ aud: "another tool" })],
  ["another authorised party", (lms, claims) => lms.sign({ ...claims, aud: [claims.aud, "another"], azp: "another" })],
  ["a wrong issuer", changed({ iss: "https://example.invalid" })],
  ["a wrong signature", (lms, claims) => lms.sign(claims, {}, stranger.privateKey)],
  ["RS512", (lms, claims) => lms.sign(claims, { alg: "RS512" })],
  [
    "HS256 under the public key",
    (lms, claims) =>
      lms.sign(claims, { alg: "HS256" }, Buffer.from(lms.key.publicKey.export({ type: "spki", format: "pem" }))),
  ],
  ["no signature", (_lms, claims) => new UnsecuredJWT(claims).encode()],
  ["a nonce that was never issued", changed({ nonce: "invented" })],
];

export function launches() {
  it("cannot point a Canvas course at another through a link's custom parameter", async () => {
    const { courseId } = await launch(world.CANVAS, { user: teacher, course: "fixed" });
    const link = { id: "repointing", custom: { canvas_course_id: "777" }, maximum: null };
    await launch(world.CANVAS, { user: teacher, course: "fixed", link });
    const sql = `SELECT "lmsId" FROM lms_course WHERE "courseId" = $1`;
    expect(await world.server.app.db.query(sql, [localId("Course", courseId)])).toEqual([{ lmsId: "95" }]);
  });

  describe.each(PRODUCTS)("from %s", (product) => {
    it.each(REFUSED.map(([name, forge, code = "INVALID_LAUNCH"]) => ({ name, forge, code })))(
      "is refused with $name",
      async ({ forge, code }) => {
        const reply = await sendLaunch(world[product], visit, async (claims) => forge(world[product], claims));
        expect([reply.status, await codeOf(reply)]).toEqual([401, code]);
      },
    );

    it("is accepted once, even when it is sent three times at once", async () => {
      const { claims, send } = await login(world[product], visit);
      const token = await world[product].sign(claims);
      const replies = await Promise.all([send(token), send(token), send(token)]);
      expect(replies.map(({ status }) => status).sort()).toEqual([303, 401, 401]);
      expect(await codeOf(await send(token))).toBe("LAUNCH_REPLAYED");
    });

    describe.each([
      { user: teacher, short: "Instructor", role: "INSTRUCTOR", route: /^\/courses\/\w+$/ },
      { user: student(1), short: "Learner", role: "STUDENT", route: /^\/my$/ },
    ])("as $role", ({ user, short, role, route }) => {
      const anonymous = { name: undefined, email: undefined, [`${LTI}/lis`]: undefined };
      it.each([
        ["several roles", { [`${LTI}/roles`]: [ROLE.institutionInstructor, ROLE.mentor, ...user.roles] }],
        ["a short role name", { [`${LTI}/roles`]: [short] }],
        [
          "an unknown role beside its own",
          { [`${LTI}/roles`]: ["http://example.invalid/role#Instructor", ...user.roles] },
        ],
        ["an empty role beside its own", { [`${LTI}/roles`]: ["", ...user.roles] }],
        ["an email only", { ...anonymous, email: user.email }],
        ["names only", { ...anonymous, given_name: "Zoë", family_name: "Test" }],
        ["no personal data", anonymous],
      ])("is accepted with %s", async (_name, claims) => {
        expect(await launch(world[product], { ...visit, user, claims })).toMatchObject({
          role,
          route: expect.stringMatching(route),
        });
      });
    });

    it.each([-90, 90])("is accepted from a clock that is %i seconds off", async (offset) => {
      const claims = { iat: now() + offset, exp: now() + offset + 60 };
      expect((await launch(world[product], { ...visit, claims })).role).toBe("INSTRUCTOR");
    });
  });

  it.each([
    [[ROLE.instructor, ROLE.assistant], "ASSISTANT", "/courses"],
    [[ROLE.designer], "DESIGNER", "/courses"],
    [[ROLE.institutionAdmin], "INSTRUCTOR", "/courses"],
    [[ROLE.institutionAdmin, ROLE.learner], "STUDENT", "/my"],
    [[ROLE.mentor], "OBSERVER", "/my"],
    [[ROLE.institutionInstructor], "OBSERVER", "/my"],
    [["http://example.invalid/role#Instructor"], "OBSERVER", "/my"],
    [[""], "OBSERVER", "/my"],
    [[], "OBSERVER", "/my"],
  ])("takes %j for %s, and never for the admin", async (roles, role, route) => {
    const launched = await launch(world.CANVAS, { ...visit, user: { id: "50", roles } });
    expect([launched.role, launched.route.slice(0, route.length)]).toEqual([role, route]);
    expect((await launched.client.query("{ viewer { permissions } }")).viewer.permissions).not.toContain("ADMINISTER");
  });

  it.each([undefined, { id: "7", type: ["Account"] }])("with the context %j gets a friendly page", async (context) => {
    const reply = await sendLaunch(world.CANVAS, { ...visit, claims: { [`${LTI}/context`]: context } });
    expect([reply.status, await reply.text()]).toEqual([
      200,
      expect.stringContaining("<h1>Open Itemwise from a course</h1>"),
    ]);
  });

  it("is bound to the browser that began it", async () => {
    const { claims, cookie, send } = await login(world.CANVAS, visit);
    const other = await login(world.CANVAS, visit);
    const token = await world.CANVAS.sign(claims);
    const [stored, proof] = [{ lti_storage_target: "_parent" }, cookie.split("=")[1]];
    expect(await codeOf(await send(token, {}, {}))).toBe("BROWSER_MISMATCH");
    expect(await codeOf(await send(token, {}, { cookie: other.cookie }))).toBe("BROWSER_MISMATCH");
    expect(await codeOf(await other.send(token))).toBe("INVALID_LAUNCH");
    expect(await codeOf(await send(token, { state: "invented" }))).toBe("LOGIN_EXPIRED");
    expect(await codeOf(await send(token, { ...stored, proof }, { origin: world.CANVAS.url }))).toBe(
      "BROWSER_MISMATCH",
    );
    expect(await (await send(token, stored, {})).text()).not.toContain(proof);
    expect((await send(token, { proof }, { origin: world.server.localUrl })).status).toBe(303);
  });

  it("sets a partitioned cookie, goes only to the registered addresses, and allows no other origin", async () => {
    const request = { ...world.MOODLE.loginRequest(visit), target_link_uri: "https://example.invalid/" };
    const { headers } = await postForm(`${world.server.localUrl}/lti/login`, request, { origin: world.CANVAS.url });
    expect(headers.getSetCookie()[0]).toMatch(/Secure; Partitioned; SameSite=None/);
    expect(new URL(headers.get("location")!).searchParams.get("redirect_uri")).toBe(
      `${world.server.localUrl}/lti/launch`,
    );
    expect(headers.get("access-control-allow-origin")).toBeNull();
    expect(await frameAncestors(world.server.app)).toContain(world.MOODLE.url);
  });

  it("lets only its Moodle frame a login, any page a Canvas's login or a refusal, and none the return from consent", async () => {
    const { localUrl } = world.server;
    const ancestors = ({ headers }: Response) =>
      /frame-ancestors (.*)/.exec(headers.get("content-security-policy")!)?.[1] ?? "anyone";
    const framed = (lms: TestLms) =>
      postForm(`${localUrl}/lti/login`, lms.loginRequest(visit), { accept: "text/html" });
    expect(ancestors(await framed(world.MOODLE))).toBe(`'self' ${world.MOODLE.url}`);
    const { send } = await login(world.MOODLE, visit);
    expect(ancestors(await send("token", { lti_storage_target: "_parent" }, {}))).toBe(`'self' ${world.MOODLE.url}`);
    expect(ancestors(await framed(world.CANVAS))).toBe("anyone");
    expect(ancestors(await fetch(`${localUrl}/lti/login`))).toBe("anyone");
    expect(ancestors(await fetch(`${localUrl}/canvas/callback`))).toBe("'none'");
  });

  it("lands on the question that its login names, for the staff of that course alone", async () => {
    const { courseId, url } = await launch(world.MOODLE, visit);
    const route = `/courses/${courseId}/questions/abc`;
    const asking = { ...visit, target: `${url}/#${route}` };
    expect((await launch(world.MOODLE, asking)).route).toBe(route);
    expect((await launch(world.MOODLE, { ...asking, user: student(1) })).route).toBe("/my");
    expect((await launch(world.MOODLE, { ...asking, course: "another" })).route).not.toContain(courseId);
  });

  it("gives a code that works once, for a session that renewal does not lengthen", async () => {
    const { client, landing } = await launch(world.MOODLE, visit);
    const again = await client.attempt("sessionCreate", { code: landing.get("sign-in") });
    expect(again.userErrors).toMatchObject([{ code: "SIGN_IN_EXPIRED" }]);
    const { expiresAt } = (await client.query("{ viewer { expiresAt } }")).viewer;
    expect(Date.parse(expiresAt) - Date.now()).toBeLessThanOrEqual(8 * 3600_000);
    expect((await client.mutate("tokenRenew", {}, "token { expiresAt }")).token).toEqual({ expiresAt });
  });

  it("fails on a page whose reference is in the log, where no secret of the launch is", async () => {
    const warn = vi.spyOn(world.server.app.log, "warn");
    onTestFinished(() => warn.mockRestore());
    const reply = await sendLaunch(world.MOODLE, { ...visit, deploymentId: "<i>9</i>" });
    const page = await reply.text();
    expect(reply.headers.get("content-type")).toContain("text/html");
    expect(page).toMatch(/deployment &lt;i&gt;9&lt;\/i&gt;.*Ask its admin/);
    const reference = /reference <code>(\w+)</.exec(page)![1];
    expect(warn).toHaveBeenCalledWith(
      expect.objectContaining({ reference, code: "UNKNOWN_DEPLOYMENT" }),
      expect.any(String),
    );
    expect(JSON.stringify(warn.mock.calls)).not.toMatch(/not-for-logs|Test Teacher|eyJ/);
    expect(await codeOf(await fetch(`${world.server.localUrl}/lti/launch`))).toBe("NOT_A_LAUNCH");
  });

  it("fetches the platform's keys once, again when they change, and says when it cannot", async () => {
    const lms = await another(registeredLms(world.server, "MOODLE"));
    const fetches = () => lms.requests.filter((path) => path === "/jwks").length;
    await launch(lms, visit);
    await launch(lms, visit);
    expect(fetches()).toBe(1);
    lms.key = stranger;
    await sleep(1100);
    await launch(lms, visit);
    expect(fetches()).toBe(2);
    await world.server.admin.mutate("platformUpdate", {
      id: (await platformOf(lms)).id,
      jwksUrl: `${lms.url}/missing`,
    });
    await expect(launch(lms, visit)).rejects.toThrow("LMS_UNREACHABLE");
  });

  it("keeps two schools with one issuer apart, and a school's courses through a reinstall", async () => {
    const lms = await another(registeredLms(world.server, "CANVAS"));
    const [north, south] = [
      { ...visit, school: "north" },
      { ...visit, school: "south", deploymentId: "2" },
    ];
    const first = await launch(lms, north);
    await expect(launch(lms, south)).rejects.toThrow("UNKNOWN_DEPLOYMENT");
    const { id, ...platform } = await platformOf(lms);
    expect(platform).toMatchObject({ deploymentIds: ["1"], pendingDeploymentIds: ["2"] });
    await world.server.admin.mutate("platformUpdate", { id, deploymentIds: ["1", "2", "3"] });

    const [second, underOwnKey] = [await launch(lms, south), await launch(world.CANVAS, north)];
    expect(new Set([first, second, underOwnKey].map(({ courseId }) => courseId)).size).toBe(3);
    expect(await second.client.query(`{ course(id: "${first.courseId}") { id } }`)).toEqual({ course: null });
    expect((await launch(lms, { ...north, deploymentId: "3" })).courseId).toBe(first.courseId);
    expect(await platformOf(lms)).toMatchObject({
      pendingDeploymentIds: [],
      sites: {
        nodes: [
          { name: "School north", courseCount: 1 },
          { name: "School south", courseCount: 1 },
        ],
      },
    });
  });

  it("keeps the public address's path", async () => {
    const { app, localUrl } = world.server;
    const config = readConfig({});
    const server = createHttpApp(
      { ...app, url: "https://example.invalid/tools/itemwise" },
      [(_request, _response, next) => next()],
      config,
      new RateLimiter(app, config.rateLimits),
    ).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    // As behind a proxy, the server is reached at another address than its public one.
    const inside = `http://127.0.0.1:${(server.address() as AddressInfo).port}/tools/itemwise`;
    const reply = await postForm(`${inside}/lti/login`, world.MOODLE.loginRequest(visit));
    const query = Object.fromEntries(new URL(reply.headers.get("location")!).searchParams);
    expect(query.redirect_uri).toBe("https://example.invalid/tools/itemwise/lti/launch");
    const [cookie] = reply.headers.getSetCookie();
    expect(cookie).toContain("Path=/tools/itemwise/lti;");
    const id_token = await world.MOODLE.sign(
      world.MOODLE.authorize({ ...query, redirect_uri: `${localUrl}/lti/launch` }),
    );
    const landed = await postForm(
      `${inside}/lti/launch`,
      { id_token, state: query.state },
      { cookie: cookie.split(";")[0] },
    );
    expect(landed.headers.get("location")).toMatch(/^https:\/\/example\.invalid\/tools\/itemwise\/#sign-in=/);
  });
}
