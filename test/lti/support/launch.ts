/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { Client } from "../../support/client.js";
import { type Claims, type Product, teacher, type Visit } from "./claims.js";
import { TestLms } from "./lms.js";

export function postForm(url: string, fields: Record<string, string>, headers: Record<string, string> = {}) {
  return fetch(url, { method: "POST", body: new URLSearchParams(fields), headers, redirect: "manual" });
}

export async function registrationLink(server: { admin: Client }, input = {}): Promise<string> {
  return (await server.admin.mutate("registrationLinkCreate", input, "url")).url;
}

export async function registeredLms(server: { admin: Client }, product: Product) {
  const lms = await TestLms.start(product);
  const page = await fetch(lms.registrationUrl(await registrationLink(server)));
  if (!page.ok) throw new Error(await page.text());
  return lms;
}

/** Plays the browser up to the moment at which it would post the launch. */
export async function login(lms: TestLms, visit: Visit) {
  const reply = await postForm(lms.tool.initiate_login_uri, lms.loginRequest(visit));
  if (reply.status !== 302) throw new Error(await codeOf(reply));
  const query = Object.fromEntries(new URL(reply.headers.get("location")!).searchParams);
  const cookie = reply.headers.getSetCookie()[0].split(";")[0];
  const send = (id_token: string, fields = {}, headers: Record<string, string> = { cookie }) =>
    postForm(query.redirect_uri, { id_token, state: query.state, ...fields }, headers);
  return { claims: lms.authorize(query), state: query.state, cookie, send };
}

export async function sendLaunch(lms: TestLms, visit: Visit, sign = (claims: Claims) => lms.sign(claims)) {
  const { claims, send } = await login(lms, visit);
  return send(await sign(claims));
}

/** The code on a failure page. */
export async function codeOf(reply: Response) {
  return /<\/code> \((\w+)\)/.exec(await reply.text())?.[1] ?? `status ${reply.status}`;
}

/** A launch that must succeed, with its session and the route on which it landed. */
export async function launch(lms: TestLms, visit: Visit) {
  const reply = await sendLaunch(lms, visit);
  if (reply.status !== 303) throw new Error(await codeOf(reply));
  const [url, fragment] = reply.headers.get("location")!.split("/#");
  const landing = new URLSearchParams(fragment);
  const signIn = `mutation ($code: String!) { sessionCreate(input: { code: $code }) { secret } }`;
  const { sessionCreate } = await new Client(url, null).query(signIn, { code: landing.get("sign-in") });
  const client = new Client(url, sessionCreate.secret);
  const { viewer, courses } = await client.query("{ viewer { role } courses { nodes { id } } }");
  return {
    client,
    url,
    landing,
    route: landing.get("to")!,
    role: viewer.role as string,
    courseId: courses.nodes[0].id as string,
  };
}

const option = (text: string, correct = false) => ({ text, correct });

/** Worth 1, 2, 1, 1, 1 and 4 marks. Whatever a student must not see holds the word "secret". */
export const QUESTIONS = [
  {
    type: "SINGLE_CHOICE",
    name: "secret name",
    text: "Which average is least moved by an outlier?",
    options: [{ ...option("Median", true), feedback: "secret praise" }, option("Mean"), option("Midrange")],
    explanation: "secret explanation",
  },
  {
    type: "MULTIPLE_CHOICE",
    text: "Which of these measure spread?",
    options: [option("Variance", true), option("Range", true), option("Mode")],
    maxScore: 2,
  },
  { type: "TRUE_FALSE", text: "A probability can exceed 1.", options: [option("True"), option("False", true)] },
  {
    type: "NUMERIC",
    text: "What is the mean of 2 and 3?",
    acceptedAnswers: [{ text: "2.5", credit: 1, tolerance: 0.01 }],
  },
  {
    type: "SHORT_ANSWER",
    text: "Name the bell-shaped distribution.",
    acceptedAnswers: [
      { text: "normal*", credit: 1 },
      { text: "secret", credit: 1 },
    ],
  },
  { type: "ESSAY", text: "Why do experiments randomise?", referenceAnswers: ["secret reference"], maxScore: 4 },
];

export async function addQuestions(client: Client, courseId: string, questions: object[] = QUESTIONS) {
  const ids: string[] = [];
  for (const content of questions) {
    ids.push((await client.mutate("questionCreate", { courseId, ...content }, "question { id }")).question.id);
  }
  return ids;
}

/** An instructor adds an activity to a course, through Deep Linking. */
export async function addActivity(
  lms: TestLms,
  course: string,
  settings: object = {},
  questions: object[] = QUESTIONS,
) {
  const { client, courseId, route } = await launch(lms, { user: teacher, course, deepLinking: true });
  const questionIds = await addQuestions(client, courseId, questions);
  const input = { courseId, name: "Week 1", questionIds, ...settings };
  const id: string = (await client.mutate("activityCreate", input, "activity { id }")).activity.id;
  const { jwt } = await client.mutate("deepLinkCreate", { ticket: route.split("/").at(-1), activityId: id }, "jwt");
  return { id, lms, course, courseId, questionIds, instructor: client, link: (await lms.acceptDeepLink(jwt))! };
}
export type AddedActivity = Awaited<ReturnType<typeof addActivity>>;

/** Every field that a student can ask for. */
export const OWN_ACTIVITY = `id name maxScore questionCount availability opensAt closesAt timeLimitMinutes attemptLimit attempts {
  id number startedAt secondsLeft submittedAt receipt score maxScore questions {
    position type text html maxScore options { text html } chosen answer
    review { score feedback correctOptions rightAnswers explanation } } }`;

/** A student in an activity. Answers are given as the options' texts, or as what is typed. */
export async function enter(
  { id, lms, course, link }: Pick<AddedActivity, "id" | "lms" | "course" | "link">,
  user: Visit["user"],
) {
  const { client, route } = await launch(lms, { user, course, link });
  const view = async () => (await client.query(`{ myActivity(id: "${id}") { ${OWN_ACTIVITY} } }`)).myActivity;
  const latest = async () => (await view()).attempts.at(-1);
  const start = async () => (await client.attempt("attemptStart", { activityId: id })).userErrors[0]?.code;
  const save = async (given: (string | string[] | null)[]) => {
    const attempt = await latest();
    const answers = given.flatMap((answer, position) => {
      const texts = attempt.questions[position].options.map(({ text }: any) => text);
      if (answer === null) return [];
      return texts.length
        ? { position, chosen: [answer].flat().map((text) => texts.indexOf(text)) }
        : { position, text: answer };
    });
    return (await client.attempt("answersSave", { attemptId: attempt.id, answers })).userErrors[0]?.code;
  };
  const submit = async () => {
    await client.mutate("attemptSubmit", { attemptId: (await latest()).id });
    return latest();
  };
  const answer = async (...given: Parameters<typeof save>[0]) => {
    const refusal = (await start()) ?? (await save(given));
    if (refusal) throw new Error(refusal);
    return submit();
  };
  return { client, route, view, latest, start, save, submit, answer };
}

export async function participantsOf({ id, instructor }: Pick<AddedActivity, "id" | "instructor">): Promise<any[]> {
  const { activity } = await instructor.query(`{ activity(id: "${id}") { participants { nodes {
    student { id name } score passback { status nextTryAt problem { code message } }
    submissions { receipt attempt { responses { nodes { id status score text chosenOptions } } } } } } } }`);
  return activity.participants.nodes;
}
