/* eslint-disable @typescript-eslint/no-explicit-any -- records have whatever shape Canvas gives them */
export const STUDENTS = Array.from({ length: 16 }, (_, n) => ({
  id: String(101 + n),
  name: `Student ${n + 1}`,
  sis_user_id: `S${101 + n}`,
}));
export const ESSAY = 502;

const question = (id: number, type: string, text: string, more: object = {}) => ({
  id: String(id),
  question_name: "Question",
  question_type: `${type}_question`,
  question_text: `<p>${text}</p>`,
  points_possible: 1,
  quiz_group_id: null as string | null,
  ...more,
});
const choices = (right: string[], wrong: string[], more = {}) =>
  [...right, ...wrong].map((text, at) => ({
    id: 1 + at,
    text,
    html: "",
    weight: at < right.length ? 100 : 0,
    ...more,
  }));

export function classicQuestions(quizId: string) {
  if (quizId !== "11") return [question(601, "essay", "What would you like to practise?")];
  return [
    question(500, "text_only", "Answer all of these.", { points_possible: 0 }),
    question(501, "multiple_choice", "Which average resists outliers?", {
      answers: choices(["Median"], ["Mean", "a < b"]),
    }),
    question(ESSAY, "essay", "Why do experiments randomise?", { points_possible: 4 }),
    question(503, "multiple_answers", "Which measure spread?", { answers: choices(["Range", "Variance"], ["Mode"]) }),
    question(504, "short_answer", "Name the bell-shaped distribution.", {
      answers: choices(["normal", "Gaussian"], []),
    }),
    question(505, "numerical", "What is the mean of 2 and 3?", {
      answers: [{ id: 1, weight: 100, numerical_answer_type: "exact_answer", exact: 2.5, margin: 0.1 }],
    }),
    question(506, "matching", "Match each symbol.", {
      answers: [{ id: 1, left: "mu", match_id: 7 }],
      matches: [
        { match_id: 7, text: "mean" },
        { match_id: 8, text: "size" },
      ],
    }),
    question(507, "multiple_dropdowns", "Skew pulls the [x] furthest.", {
      answers: choices(["mean"], ["mode"], { blank_id: "x" }),
    }),
    question(508, "true_false", "A probability can be 2.", {
      answers: choices(["False"], ["True"]),
      quiz_group_id: "9",
    }),
    question(509, "true_false", "A variance can be 0.", { answers: choices(["True"], ["False"]), quiz_group_id: "9" }),
  ];
}

export const essayOf = (userId: string, attempt = 1) => `Chance balances the groups, says ${userId} in try ${attempt}.`;
const submittedAt = (n: number, attempt: number) => `2026-03-0${attempt}T10:${10 + n}:30Z`;

function version(userId: string, n: number, attempt: number) {
  const scored = (question_id: number, right: boolean, more: object, worth = 1) => {
    return { question_id, correct: right, points: right ? worth : 0, text: "", ...more };
  };
  return {
    id: `70${userId}`,
    attempt,
    submitted_at: submittedAt(n, attempt),
    submission_data: [
      { question_id: 500, correct: "no_score", points: 0, text: "" },
      scored(501, n > 4, n === 0 ? {} : { answer_id: n > 4 ? 1 : 3 }),
      { question_id: ESSAY, correct: "undefined", points: 0, text: `<p>${essayOf(userId, attempt)}</p>` },
      scored(503, n > 7, { answer_1: "1", answer_2: n > 7 ? "1" : "0", answer_3: n > 7 ? "0" : "1" }),
      scored(504, n % 3 > 0, { text: n % 3 > 0 ? "normal" : "nromal" }),
      scored(505, n > 2, { text: n > 2 ? "2.5" : "5" }),
      scored(506, n > 5, { answer_1: n > 5 ? "7" : "8" }),
      scored(507, n > 9, { answer_for_x: n > 9 ? 1 : 2 }),
      scored(508 + (n % 2), n > 6, { answer_id: n > 6 ? 1 : 2 }, 3),
    ],
  };
}

/** Fifteen students have one attempt. Of those, 101 has a second and 102 one under way. 116 has none; 999 is the Test Student. */
export function history(): { user_id: string; submission_history: any[] }[] {
  const all = [...STUDENTS.slice(0, 15), { id: "999" }].map(({ id }, n) => {
    return { user_id: id, submission_history: [version(id, n, 1)] as any[] };
  });
  all[0].submission_history.push(version("101", 0, 1), version("101", 9, 2));
  all[1].submission_history.push({
    id: "70102",
    attempt: 2,
    submitted_at: null,
    submission_data: { question_501: "1" },
  });
  return [...all, { user_id: "116", submission_history: [{ id: "1", attempt: null, submitted_at: null }] }];
}

const ASKED = classicQuestions("11").slice(1);

/** The first attempts, as the Student Analysis has them. */
export const CLASSIC_REPORT = [
  [
    "name,id,sis_id,section,section_id,section_sis_id,submitted,attempt",
    ...ASKED.map(
      (one) => `${one.id}: ${one.question_text.slice(3, -4)},${one.quiz_group_id ? 3 : one.points_possible}.0`,
    ),
    "n correct,n incorrect,score",
  ].join(),
  ...STUDENTS.slice(0, 15).map(({ id, name, sis_user_id }, n) => {
    const { submitted_at, submission_data } = version(id, n, 1);
    const cells = ASKED.map((one) => {
      const answer = submission_data.find(({ question_id }) => String(question_id) === one.id);
      return answer ? `an answer,${answer.points}` : ",";
    });
    const right = submission_data.slice(1).filter(({ correct }) => correct).length;
    const time = submitted_at.replace("T", " ").replace("Z", " UTC");
    return [name, id, sis_user_id, "AB"[n % 2], 1, "", time, 1, ...cells, right, 8 - right, right].join();
  }),
].join("\n");

const item = (id: number, slug: string, body: string, interaction_data: object, value: unknown) => ({
  id: String(id),
  position: id,
  points_possible: 2,
  entry_type: "Item",
  entry: {
    title: null,
    item_body: `<p>${body}</p>`,
    interaction_type_slug: slug,
    interaction_data,
    scoring_data: { value },
  },
});
const bodies = (...texts: string[]) => texts.map((text) => ({ id: `id-${text}`, item_body: text }));

export const NEW_ITEMS = [
  item(1, "choice", "Which plot shows quartiles?", { choices: bodies("Pie", "Box") }, "id-Box"),
  item(2, "essay", "What is a confounder?", {}, "A common cause of both."),
  item(3, "numeric", "What is a tenth of 200?", {}, [
    { type: "marginOfError", value: "20", margin: "5", margin_type: "percent" },
  ]),
  item(
    4,
    "rich-fill-blank",
    'The square of the SD is the <span id="blank_g1"></span>.',
    { blanks: [{ id: "g1", answer_type: "openEntry" }] },
    [{ id: "g1", scoring_data: { value: "variance", blank_text: "variance" } }],
  ),
  item(5, "matching", "Match each letter.", { questions: bodies("n"), answers: ["size", "rate"] }, { "id-n": "size" }),
  { id: "6", position: 6, entry_type: "Stimulus", entry: { title: "Read this", body: "<p>A study.</p>" } },
  {
    ...item(7, "", "", {}, null),
    entry_type: "BankEntry",
    entry: item(7, "true-false", "Means are robust.", {}, false),
  },
];

export const NEW_REPORT = [
  "Name,ID,SISID,SectionIDs,SectionNames,SectionSISIDs,Submitted,ElapsedTime,Attempt,ItemID,ItemType,Which plot shows quartiles?,EarnedPoints,Status,ItemID,ItemType,What is a confounder?,EarnedPoints,Status,NumberOfCorrect,NumberOfIncorrect,NoResponse,PointsPossible,OverallScore",
  ...STUDENTS.slice(0, 6).map(({ id, name, sis_user_id }, n) => {
    const choice = `9001,choice,${n % 2 ? "Box,2" : "Pie,0"},Graded`;
    return `${name},${id},${sis_user_id},1,A,,2026-03-09 10:1${n}:00 UTC,0:05,1,${choice},9002,essay,A third thing ${n},,Not Graded,0,0,0,4,0`;
  }),
].join("\n");
