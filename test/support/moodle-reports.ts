import Papa from "papaparse";
import type { InputFile } from "../../src/domain/dataset.js";
import { Random } from "../../src/psychometrics/random.js";

export interface QuizSimulation {
  students: number;
  slots: number;
  seed?: number;
  /** Begins every stem, so that two simulated quizzes ask different things. */
  topic?: string;
  /** If given, every slot draws from one pool of this many questions. */
  pool?: number;
  /** When the first student starts, as the report's clock shows it. */
  opens?: number;
}

export interface SimulatedQuiz {
  grades: string[][];
  responses: string[][];
  /** By student, then by slot: the question drawn and whether it was answered rightly. */
  truth: { question: number; right: boolean }[][];
}

const OPTIONS = ["The right one", "A near miss", "Far off", "None of these"];
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });
const CLOCK = new Intl.DateTimeFormat("en-US", { timeStyle: "short", timeZone: "UTC" });

export function moodleTime(time: number): string {
  return `${DAY.format(time)}  ${CLOCK.format(time)}`;
}

export function stemOf(question: number, topic = "Statistics"): string {
  return `${topic}: which statement about case ${question + 1} holds?`;
}

/** Moodle's Grades and Responses reports of a quiz of choice questions, as rows. The latter are made when first read. */
export function simulateQuiz({
  students,
  slots,
  seed = 1,
  topic,
  pool,
  opens = Date.UTC(2026, 4, 4, 9),
}: QuizSimulation): SimulatedQuiz {
  const random = new Random(seed);
  const difficulties = Array.from({ length: pool ?? slots }, () => random.normal());
  const truth = Array.from({ length: students }, () => {
    const ability = random.normal();
    const order = [...difficulties.keys()].map((question) => ({ question, place: pool ? random.next() : question }));
    return order
      .sort((a, b) => a.place - b.place)
      .slice(0, slots)
      .map(({ question }) => ({
        question,
        right: random.next() < 1 / (1 + Math.exp(difficulties[question] - ability)),
      }));
  });
  const leading = [
    "Last name",
    "First name",
    "Email address",
    "Status",
    "Started",
    "Completed",
    "Duration",
    `Grade/${slots}.00`,
  ];
  const starts = truth.map((answers, student) => {
    const [started, completed] = [0, 20].map((minutes) => moodleTime(opens + ((student % 600) + minutes) * 60_000));
    const grade = answers.filter(({ right }) => right).length.toFixed(2);
    return [
      `Student${student}`,
      "Simulated",
      `s${student}@example.invalid`,
      "Finished",
      started,
      completed,
      "20 mins",
      grade,
    ];
  });
  const numbers = Array.from({ length: slots }, (_, slot) => slot + 1);
  return {
    truth,
    grades: [
      [...leading, ...numbers.map((number) => `Q. ${number} /1.00`)],
      ...truth.map((answers, student) => [
        ...starts[student],
        ...answers.map(({ right }) => (right ? "1.00" : "0.00")),
      ]),
    ],
    get responses() {
      const cells = ({ question, right }: { question: number; right: boolean }, student: number): string[] => {
        const shuffled = OPTIONS.map((_, at) => OPTIONS[(at + student + question) % OPTIONS.length]);
        const answer = OPTIONS[right ? 0 : 1 + ((student + question) % 3)];
        return [`${stemOf(question, topic)}   : ${shuffled.join("   ; ")}`, answer, OPTIONS[0]];
      };
      return [
        [
          ...leading,
          ...numbers.flatMap((number) => [`Question ${number}`, `Response ${number}`, `Right answer ${number}`]),
        ],
        ...truth.map((answers, student) => [
          ...starts[student],
          ...answers.flatMap((answer) => cells(answer, student)),
        ]),
      ];
    },
  };
}

export function csvFile(name: string, rows: string[][], delimiter = ","): InputFile {
  return { name, bytes: Buffer.from(`\uFEFF${Papa.unparse(rows, { delimiter, newline: "\n" })}\n`) };
}
