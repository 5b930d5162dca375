/* eslint-disable @typescript-eslint/no-explicit-any -- messages have whatever shape the tool gave them */
import { decodeProtectedHeader } from "jose";
import { expect, it } from "vitest";
import { itemwise } from "../support/cli.js";
import { teacher } from "./support/claims.js";
import { codeOf, launch, postForm, registeredLms, registrationLink } from "./support/launch.js";
import { newKey, TestLms } from "./support/lms.js";
import { platformOf, another, world } from "./support/world.js";

const TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration";
const visit = { user: teacher, course: "registration" };
const getJson = async (path: string): Promise<any> => (await fetch(`${world.server.localUrl}${path}`)).json();

export function registration() {
  it.each([
    ["MOODLE", /Activate.*Show in activity chooser/s],
    ["CANVAS", /Developer Keys.*By Client ID/s],
  ] as const)("ends, for %s, on what is left to click, and its link works once", async (product, steps) => {
    const lms = await another(TestLms.start(product));
    const url = lms.registrationUrl(await registrationLink(world.server));
    expect(await (await fetch(url)).text()).toMatch(steps);
    expect((await launch(lms, visit)).role).toBe("INSTRUCTOR");
    expect(await codeOf(await fetch(url))).toBe("LINK_EXPIRED");
  });

  it("gives Canvas its three placements and a privacy level", () => {
    const tool = world.CANVAS.tool[TOOL];
    expect(tool.messages.map(({ type, placements }: any) => [type, ...placements])).toEqual([
      ["LtiResourceLinkRequest", "course_navigation"],
      ["LtiDeepLinkingRequest", "assignment_selection"],
      ["LtiDeepLinkingRequest", "link_selection"],
    ]);
    expect(tool["https://canvas.instructure.com/lti/privacy_level"]).toBe("public");
  });

  it("can ask for no personal data", async () => {
    const lms = await another(TestLms.start("CANVAS"));
    await fetch(lms.registrationUrl(await registrationLink(world.server, { personalData: false })));
    expect(lms.tool[TOOL]).toMatchObject({
      claims: ["iss", "sub"],
      "https://canvas.instructure.com/lti/privacy_level": "anonymous",
    });
    expect((await getJson("/lti/canvas.json?anonymous")).extensions[0].privacy_level).toBe("anonymous");
  });

  it("requests nothing without a good link", async () => {
    const lms = await another(TestLms.start("MOODLE"));
    const base = `${world.server.localUrl}/lti/register`;
    expect(await codeOf(await fetch(lms.registrationUrl(base)))).toBe("LINK_NEEDED");
    expect(await codeOf(await fetch(lms.registrationUrl(`${base}/guessed`)))).toBe("LINK_EXPIRED");
    expect(lms.requests).toEqual([]);
  });

  const ADDRESSES = ["issuer", "registration_endpoint", "token_endpoint", "jwks_uri"];
  it.each(ADDRESSES)("refuses an LMS whose %s is another's", async (field) => {
    const lms = await another(TestLms.start("MOODLE"));
    lms.configuration = { [field]: world.MOODLE.url };
    const page = await fetch(lms.registrationUrl(await registrationLink(world.server)));
    expect(await codeOf(page)).toBe("REGISTRATION_FAILED");
    expect(lms.requests).toEqual(["/configuration"]);
  });

  it("shows Canvas's reason for a 422, as text, and keeps the link", async () => {
    const lms = await another(TestLms.start("CANVAS"));
    const url = lms.registrationUrl(await registrationLink(world.server));
    lms.refusal = { status: 422, body: { errors: ["<b>domain</b> is invalid"] } };
    expect(await (await fetch(url)).text()).toContain("answered 422: &lt;b&gt;domain&lt;/b&gt; is invalid");
    lms.refusal = null;
    expect((await fetch(url)).status).toBe(200);
  });

  it("never lets a second install take over an issuer and client id", async () => {
    const twin = await another(TestLms.start("CANVAS"));
    Object.assign(twin, { clientId: world.CANVAS.clientId, key: newKey() });
    expect(await codeOf(await fetch(twin.registrationUrl(await registrationLink(world.server))))).toBe(
      "ALREADY_REGISTERED",
    );
    await expect(launch(twin, visit)).rejects.toThrow("INVALID_LAUNCH");
  });

  it("works from Canvas's JSON, with the client id entered on the command line", async () => {
    const lms = await another(TestLms.start("CANVAS"));
    const key = await getJson("/lti/canvas.json");
    expect(key.extensions[0].settings.placements.map(({ placement }: any) => placement)).toEqual([
      "course_navigation",
      "assignment_selection",
      "link_selection",
    ]);
    lms.configure(key);
    const { authorizationUrl, tokenUrl, jwksUrl } = lms.endpoints;
    const added = await itemwise(
      [
        "platform",
        "add",
        "--lms",
        "canvas",
        "--client-id",
        lms.clientId,
        "--authorization-url",
        authorizationUrl,
        "--token-url",
        tokenUrl,
        "--jwks-url",
        jwksUrl,
      ],
      { ...world.server.env, PORT: new URL(world.server.localUrl).port },
    );
    expect(added.stdout).toMatch(new RegExp(`https://canvas.instructure.com +${lms.clientId} +enabled`));
    expect((await launch(lms, visit)).role).toBe("INSTRUCTOR");
  });

  it("works out Moodle's endpoints from its address, and says what is missing", async () => {
    const { admin } = world.server;
    const input = { product: "MOODLE", clientId: "by-hand" };
    expect((await admin.attempt("platformCreate", input)).userErrors).toMatchObject([{ field: "url" }]);
    const { platform } = await admin.mutate(
      "platformCreate",
      { ...input, url: "https://example.invalid/moodle/" },
      "platform { issuer jwksUrl }",
    );
    expect(platform).toEqual({
      issuer: "https://example.invalid/moodle",
      jwksUrl: "https://example.invalid/moodle/mod/lti/certs.php",
    });
  });

  it("knows Canvas's beta site from its production one, and keeps their data apart", async () => {
    const { admin, localUrl } = world.server;
    const lms = await another(TestLms.start("CANVAS"));
    lms.configure(await getJson("/lti/canvas.json"));
    await admin.mutate("platformCreate", { product: "CANVAS", clientId: lms.clientId });
    const beta = "https://canvas.beta.instructure.com";
    const redirect = await postForm(`${localUrl}/lti/login`, { ...lms.loginRequest(visit), iss: beta });
    expect(redirect.headers.get("location")).toMatch(
      /^https:\/\/sso\.beta\.canvaslms\.com\/api\/lti\/authorize_redirect\?/,
    );

    const courseIds = [];
    for (lms.issuer of [beta, "https://canvas.instructure.com"]) {
      await admin.mutate("platformUpdate", { id: (await platformOf(lms)).id, ...lms.endpoints });
      courseIds.push((await launch(lms, visit)).courseId);
    }
    expect(courseIds[0]).not.toBe(courseIds[1]);
    await admin.mutate("platformUpdate", { id: (await platformOf(lms)).id, enabled: false });
    lms.issuer = beta;
    await expect(launch(lms, visit)).rejects.toThrow("PLATFORM_DISABLED");
  });

  it("is disabled, enabled and removed by the admin alone, and its sessions end", async () => {
    const { admin } = world.server;
    const lms = await another(registeredLms(world.server, "MOODLE"));
    const { id } = await platformOf(lms);
    const { client, courseId } = await launch(lms, visit);
    for (const request of [
      "{ platforms { totalCount } }",
      `mutation { platformUpdate(input: { id: "${id}", enabled: false }) { __typename } }`,
      `mutation { platformDelete(input: { id: "${id}" }) { __typename } }`,
      `mutation { platformCreate(input: { product: CANVAS, clientId: "1" }) { __typename } }`,
      "mutation { registrationLinkCreate(input: {}) { url } }",
      "mutation { toolKeyRotate(input: {}) { keyId } }",
    ]) {
      expect((await client.send(request)).errors?.[0].extensions.code, request).toBe("FORBIDDEN");
    }

    await admin.mutate("platformUpdate", { id, enabled: false });
    await expect(client.query("{ viewer { role } }")).rejects.toThrow("UNAUTHENTICATED");
    await expect(launch(lms, visit)).rejects.toThrow("PLATFORM_DISABLED");
    await admin.mutate("platformUpdate", { id, enabled: true });
    expect((await launch(lms, visit)).courseId).toBe(courseId);

    expect((await admin.attempt("platformDelete", { id })).userErrors).toMatchObject([{ code: "HAS_COURSES" }]);
    await admin.mutate("platformDelete", { id, withCourses: true });
    await expect(launch(lms, visit)).rejects.toThrow("UNREGISTERED_PLATFORM");
    expect((await admin.query(`{ course(id: "${courseId}") { lms { product } } }`)).course).toEqual({ lms: null });
  });

  it("signs with a new key after rotation, publishes the old one until it is revoked, and stores neither in the clear", async () => {
    const { admin, app } = world.server;
    const published = async () => (await getJson("/lti/jwks")).keys;
    const [old] = await published();
    const { keyId } = await admin.mutate("toolKeyRotate", {}, "keyId");
    expect((await published()).map(({ kid }: any) => kid)).toEqual([keyId, old.kid]);
    expect(Object.keys(old).sort()).toEqual(["alg", "e", "kid", "kty", "n", "use"]);

    const { client, route } = await launch(world.MOODLE, { ...visit, deepLinking: true });
    const { jwt } = await client.mutate("deepLinkCreate", { ticket: route.split("/").at(-1) }, "jwt");
    expect(decodeProtectedHeader(jwt).kid).toBe(keyId);
    expect(await world.MOODLE.acceptDeepLink(jwt)).toBeNull();

    for (const { sealedPrivateKey } of await app.db.query<any>("SELECT * FROM tool_key")) {
      const decoded = sealedPrivateKey.split(".").map((part: string) => Buffer.from(part, "base64url").toString());
      expect(decoded[0]).toContain("A256GCM");
      expect(sealedPrivateKey + decoded).not.toContain("PRIVATE KEY");
    }
    await admin.mutate("toolKeyRotate", { revoke: true });
    expect(await published()).toHaveLength(1);
  });
}
