import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import { type Flag, type FlagCode } from "../../src/domain/calibration.js";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { mean } from "../../src/psychometrics/statistics.js";
import { DEFAULTS } from "../../test/support/score-datasets.js";
import { FAULTS, simulateCourse, type Simulation } from "../../test/support/simulated-course.js";
import { percent, printTable } from "./report.js";

type Design = Omit<Simulation, "seed">;

/** Those that the calibration raises. `npm run bench -- evidence flags` has the others. */
const FLAG_CODES = Object.keys(FAULTS) as (keyof typeof FAULTS)[];

/** The middle of the spreads of log discrimination in the real reference sets. */
const REAL_SLOPE_SD = 0.45;

/** Runs every flag at its shipped thresholds on simulated quizzes, sound ones and ones with one planted fault. */
export function flagRates(seed: number, runs: number): void {
  let next = seed;
  const flagsOf = (design: Design, count: number): Flag[][][] =>
    indices(count).map(() =>
      calibrateCourse(simulateCourse({ ...design, seed: next++ }), DEFAULTS).questions.map(({ flags }) => flags),
    );
  const name = ({ students, questions, quizzes }: Design): string =>
    `${students} × ${quizzes ? `${quizzes} × ` : ""}${questions}`;
  const varied = { questions: 30, slopeSd: REAL_SLOPE_SD };
  const weekly = { ...varied, students: 35, quizzes: 12, questions: 8 };

  const sound: Design[] = [
    ...[30, 100, 300, 1000].flatMap((students) => [
      { students, questions: 30 },
      { ...varied, students },
      { ...varied, students, guessing: 0.6 },
      { ...varied, students, questions: 10 },
    ]),
    weekly,
  ];
  printTable(
    "Sound questions that get a flag",
    ["Students × questions", "Discriminations", "Any", ...FLAG_CODES],
    sound.map((design) => {
      const questions = flagsOf(design, Math.ceil((runs * 10) / design.questions / (design.quizzes ?? 1))).flat();
      const rate = (codes: readonly FlagCode[]): string =>
        percent(mean(questions.map((flags) => Number(flags.some(({ code }) => codes.includes(code))))), 2);
      const kind = design.guessing ? "vary, with guessing" : design.slopeSd ? "vary" : "equal";
      return [name(design), kind, rate(FLAG_CODES), ...FLAG_CODES.map((code) => rate([code]))];
    }),
  );

  const planted: Design[] = [
    ...[30, 100]
      .flatMap((students) => [
        { students, questions: 30 },
        { ...varied, students },
      ])
      .map((design) => ({ ...design, fault: "MISKEY" as const })),
    { ...weekly, quizzes: undefined, fault: "MISKEY" },
    { ...weekly, fault: "MISKEY" },
    ...FLAG_CODES.map((fault) => ({ ...varied, students: 300, fault })),
  ];
  printTable(
    `Planted faults that get their own flag, ${runs} quizzes for each row`,
    ["Flag", "Fault", "Students × questions", "Discriminations", "Found", "Any flag"],
    planted.map((design) => {
      const first = flagsOf(design, runs).map((questions) => questions[0]);
      const right = ({ code, suggestedKey }: Flag): boolean =>
        code === design.fault && (code !== "MISKEY" || suggestedKey?.[0] === 0);
      const rates = [right, Boolean].map((counts) => percent(mean(first.map((flags) => Number(flags.some(counts))))));
      return [design.fault!, FAULTS[design.fault!], name(design), design.slopeSd ? "vary" : "equal", ...rates];
    }),
  );
}
