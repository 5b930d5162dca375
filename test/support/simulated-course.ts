import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { type Dataset, ResponseStatus } from "../../src/domain/dataset.js";
import { questionContent } from "../../src/domain/question.js";
import { probabilityCorrect, scoreProbabilities } from "../../src/psychometrics/model.js";
import { Random } from "../../src/psychometrics/random.js";
import { indices } from "../../src/psychometrics/response-matrix.js";
import type { ScoreRows } from "./score-datasets.js";

/** Partial credit scores of students with standard normal abilities. */
export function simulateScores(random: Random, students: number, steps: number[][], shown = 1): ScoreRows {
  const probabilities = new Float64Array(1 + Math.max(...steps.map((own) => own.length)));
  return indices(students).map(() => {
    const ability = random.normal();
    return steps.map((own) => {
      scoreProbabilities(ability, own, 0, own.length, probabilities);
      return random.next() < shown ? random.weighted(probabilities.subarray(0, own.length + 1)) : null;
    });
  });
}

/** Each fault is planted in the first question. Sizes are in logits unless they say otherwise. */
export const FAULTS = {
  MISKEY: "the key is swapped with a random distractor",
  NEGATIVE_DISCRIMINATION: "a slope of -0.7, with the choices unknown",
  NO_DISCRIMINATION: "a slope of 0",
  MISFIT: "the strongest third are misled 80% of the time, on a question of slope 1.3 and difficulty -1.2",
  DRIFT: "1.5 logits easier in the second of two terms",
  DIF: "1.5 logits harder for one of two sections",
  DEPENDENT: "half the students repeat their outcome on the second question",
} as const;

export interface Simulation {
  seed: number;
  students: number;
  /** In each quiz. */
  questions: number;
  quizzes?: number;
  /** Of the log of the discriminations; 0 is the Rasch model. */
  slopeSd?: number;
  /** The chance that a student who does not know picks at random. */
  guessing?: number;
  fault?: keyof typeof FAULTS;
}

const OPTIONS = 4;
const DAY = 24 * 60 * 60 * 1000;

/**
 * Weekly four-option quizzes, taken by two sections in each of two terms, so that every flag has a chance to go off.
 * Abilities have a spread of 1 and one section is half a logit stronger. Difficulties have a spread of 1 around a 62%
 * chance of success, and distractors differ in how tempting they are. Option 0 is always the right answer.
 */
export function simulateCourse({
  seed,
  students,
  questions,
  quizzes = 1,
  slopeSd = 0,
  guessing = 0,
  fault,
}: Simulation): Dataset {
  const random = new Random(seed);
  const builder = new DatasetBuilder();
  const items = indices(quizzes * questions).map(() => ({
    difficulty: random.normal(-0.5, 1),
    slope: Math.exp(random.normal(0, slopeSd)),
    // Dirichlet(2, 2, 2)
    temptation: indices(OPTIONS - 1).map(() => -Math.log((1 - random.next()) * (1 - random.next()))),
    key: 0,
  }));
  if (fault === "MISKEY") items[0].key = 1 + random.int(OPTIONS - 1);
  if (fault === "MISFIT") Object.assign(items[0], { difficulty: -1.2, slope: 1.3 });
  items.forEach(({ key }, index) => {
    if (index % questions === 0) builder.addQuiz({ name: `Week ${index / questions + 1}`, source: "FILE" });
    const options = indices(OPTIONS).map((option) => ({
      text: "ABCD"[option],
      html: null,
      correct: option === key,
      credit: Number(option === key),
    }));
    const question = builder.addQuestion({
      id: `q${index + 1}`,
      content: questionContent({ type: "SINGLE_CHOICE", options }),
    });
    builder.addItem(builder.quizzes.length - 1, { question });
  });

  for (let student = 0; student < students; student++) {
    const section = student % 2;
    const term = (student >> 1) % 2;
    const ability = random.normal(section / 2 - 0.25, Math.sqrt(1 - 0.25 ** 2));
    builder.addStudent({ id: `s${student + 1}`, sections: [section ? "Evening" : "Morning"] });
    const knows = items.map(({ difficulty, slope }, index) => {
      let logOdds = slope * (ability - difficulty);
      if (index === 0 && fault === "NEGATIVE_DISCRIMINATION") logOdds = -0.7 * ability - difficulty;
      if (index === 0 && fault === "NO_DISCRIMINATION") logOdds = -difficulty;
      if (index === 0 && fault === "DRIFT") logOdds += 1.5 * term;
      if (index === 0 && fault === "DIF") logOdds -= 1.5 * section;
      return random.next() < probabilityCorrect(logOdds, 0) || random.next() < guessing / OPTIONS;
    });
    if (fault === "MISFIT" && ability > 0.43 && random.next() < 0.8) knows[0] = false;
    if (fault === "DEPENDENT" && random.next() < 0.5) knows[0] = knows[1];
    for (let quiz = 0; quiz < quizzes; quiz++) {
      const attempt = builder.addAttempt({
        quiz,
        student,
        startedAt: Date.UTC(2025, 1, 3) + (term * 182 + quiz * 7) * DAY,
      });
      for (let question = quiz * questions; question < (quiz + 1) * questions; question++) {
        const choice = knows[question] ? 0 : 1 + random.weighted(items[question].temptation);
        const detail = question === 0 && fault === "NEGATIVE_DISCRIMINATION" ? undefined : { chosen: 1 << choice };
        builder.responses.add(attempt, question, ResponseStatus.MARKED, Number(choice === items[question].key), detail);
      }
    }
  }
  return builder.build();
}
