import { analyze, joinEvidence } from "../../src/analysis/analyze.js";
import { NOT_ENCODED } from "../../src/analysis/encode-dataset.js";
import { answerVariation } from "../../src/analysis/evidence/variation.js";
import { shippedWeights } from "../../src/analysis/evidence/weights.js";
import type { AnalyzedQuestion } from "../../src/domain/analysis.js";
import type { FlagCode } from "../../src/domain/calibration.js";
import { Random } from "../../src/psychometrics/random.js";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { simulateCourse } from "../../test/support/simulated-course.js";
import { evenly, writtenCourse } from "../../test/support/written-course.js";
import { CORPORA, type Course, datasetOf, loadCourse } from "./corpora.js";
import { SETTINGS } from "./errors.js";

const RUNS = 100;

/** The corpora's questions are taken to be sound, so what is flagged there is an upper bound on false alarms. */
export function flagRates(): void {
  const random = new Random(1);
  const courses = [...Object.values(CORPORA).flat(), "ads-zh"].map((folder) => loadCourse(folder));
  const sound: Record<string, AnalyzedQuestion[]> = {
    "corpora, unmarked": courses.flatMap((course) => analyzed(course, false)),
    "corpora, marked": courses.flatMap((course) => analyzed(course, true)),
    "their quizzes of 8, 20 answers each, unmarked": indices(RUNS * 2).flatMap((run) =>
      analyzed(smallQuiz(courses[run % courses.length], random), false),
    ),
  };
  for (const [students, questions] of [
    [30, 10],
    [30, 30],
    [300, 10],
    [300, 30],
  ]) {
    sound[`simulated, ${students} students × ${questions}`] = indices(RUNS).flatMap((seed) => {
      const dataset = simulateCourse({ seed, students, questions, slopeSd: 0.45 });
      return analyze(dataset, NOT_ENCODED, SETTINGS).analysis.questions;
    });
  }
  const rows = Object.entries(sound).map(([name, questions]) => [
    name,
    {
      questions: questions.length,
      HIGH_VARIATION: rate(questions, ["HIGH_VARIATION"]),
      MISUNDERSTOOD: rate(questions, ["MISUNDERSTOOD"]),
      "any flag": rate(questions, null),
    },
  ]);
  console.log("Sound questions that get a flag");
  console.table(Object.fromEntries(rows));

  const planted = (course: object, code: FlagCode, first = 0): string => {
    const difficulties = [first, ...evenly(9, 1.5)];
    const firsts = indices(RUNS / 2).map((seed) => {
      const dataset = writtenCourse({ seed, difficulties, students: 30, variety: () => 0.35, ...course });
      return analyze(dataset, NOT_ENCODED, SETTINGS).analysis.questions[0];
    });
    return rate(firsts, [code]);
  };
  const guessed = indices(RUNS).map((run) => {
    const course = courses[run % courses.length];
    const quiz = smallQuiz(course, random);
    const texts = indices(20).map(() => random.sample(course[random.int(course.length)].answers, 1)[0].text);
    quiz[0].variation = answerVariation(texts, quiz[0].content.referenceAnswers);
    return analyzed(quiz, false)[0];
  });
  console.log("Planted faults that get their flag");
  console.table({
    "real answers, each to some other question": rate(guessed, ["HIGH_VARIATION"]),
    "4 logits above the mean, 30 students": planted({}, "MISUNDERSTOOD", 4),
    "4 logits above the mean, 100 students": planted({ students: 100, variety: () => 0 }, "MISUNDERSTOOD", 4),
    "an essay that half of 30 students skip": planted(
      { skips: (at: number, student: number) => at === 0 && student % 2 === 0 },
      "MISUNDERSTOOD",
    ),
  });
}

function smallQuiz(course: Course, random: Random): Course {
  return random.sample(course, 8).map((question) => {
    const texts = random.sample(question.answers, 20).map(({ text }) => text);
    return { ...question, variation: answerVariation(texts, question.content.referenceAnswers) };
  });
}

function analyzed(course: Course, marked: boolean): AnalyzedQuestion[] {
  const random = new Random(1);
  const dataset = datasetOf(
    course,
    course.map(({ answers }) => (marked ? random.shuffled(answers) : [])),
  );
  const evidence = course.map(({ bloom, variation }) => ({ bloom, variation }));
  return joinEvidence(dataset, NOT_ENCODED, SETTINGS, evidence, shippedWeights()).analysis.questions;
}

function rate(questions: AnalyzedQuestion[], codes: FlagCode[] | null): string {
  const flagged = questions.filter(({ statistics }) =>
    statistics.flags.some(({ code }) => codes?.includes(code) ?? true),
  );
  return `${((100 * flagged.length) / questions.length).toFixed(2)}%`;
}
