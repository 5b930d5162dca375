import {
  type Ability,
  type CalibrationMethod,
  type CalibrationSettings,
  type CourseCalibration,
  isUsablePrior,
  PRIOR_RULE,
  type QuestionStatistics,
} from "../../domain/calibration.js";
import type { Dataset } from "../../domain/dataset.js";
import { UserError } from "../../domain/errors.js";
import { type LinkedGroup, linkedGroups } from "../../psychometrics/linking.js";
import { columnsOf, indices, select, unchanged } from "../../psychometrics/response-matrix.js";
import { dot, sum } from "../../psychometrics/statistics.js";
import { questionNotes } from "../flags/notes.js";
import { chooseScales } from "./anchoring.js";
import { type Categories, varies } from "./categories.js";
import { countedAttempts } from "./counted-attempts.js";
import { type CountedResponses, countedResponses } from "./counted-responses.js";
import { ScaleExaminer } from "./examine-scale.js";
import { fitGroup, FittedScale } from "./fitted-scale.js";
import { quizStatistics } from "./quiz-statistics.js";
import { sittingsOf } from "./sittings.js";
import { calibrationWarnings } from "./warnings.js";

/** Calibrates and examines every question of a dataset. The order of its questions and students changes nothing. */
export function calibrateCourse(dataset: Dataset, settings: CalibrationSettings): CourseCalibration {
  checkPriors(dataset, settings);
  const { method, attemptRule } = settings;
  const attempts = countedAttempts(dataset, attemptRule);
  const sittings = sittingsOf(dataset, attempts);
  const counted = countedResponses(dataset, attempts, settings, Boolean(dataset.responses.chosen ?? sittings.ofRow));

  const usable = counted.categories.map(
    (own, question) => own !== null && !dataset.questions[question].excluded && (method === "BAYES" || varies(own)),
  );
  const { groups, pooled } = poolLoneQuestions(linkedGroups(counted.matrix, usable), method);
  const fitted = groups.flatMap((linked) => fitGroup(counted, linked, settings) ?? []);
  const choices = chooseScales(
    fitted.map(({ questions }) => ({
      questionIds: questions.map((question) => dataset.questions[question].id),
      anchors: questions.map((question) => settings.anchors?.[question] ?? null),
    })),
  );
  const examiners = fitted
    .map((group, index) => new FittedScale(choices[index].id, group, settings))
    .sort((a, b) => b.data.matrix.item.length - a.data.matrix.item.length || (a.id < b.id ? -1 : 1))
    .map((scale) => new ScaleExaminer(dataset, counted, sittings, scale));

  const questions = counted.categories.map(unexamined);
  const abilities = new Array<Ability | null>(dataset.students.length).fill(null);
  const scales = examiners.map((examiner) => {
    const { scale } = examiner;
    const measures = scale.data.questions.map(
      (question, item) => Object.assign(questions[question], examiner.examine(item)).measure!,
    );
    let studentCount = 0;
    scale.data.persons.forEach((person, index) => {
      const student = counted.studentOf[person];
      if (abilities[student]) return;
      abilities[student] = scale.ability(index);
      studentCount++;
    });
    return scale.summary(measures, studentCount, examiner.meanQ3);
  });
  placeExcluded(dataset, counted, examiners, questions);
  questions.forEach((statistics, index) => {
    statistics.notes = questionNotes(dataset.questions[index], counted.categories[index], statistics);
  });

  const studentCount = counted.studentOf.filter((student, person) => student !== counted.studentOf[person - 1]).length;
  const quizzes = quizStatistics(dataset, attempts, questions);
  const calibration = { method, attemptRule, studentCount, scales, questions, quizzes, abilities };
  return { ...calibration, warnings: calibrationWarnings(dataset, calibration, choices, pooled) };
}

function checkPriors({ questions }: Dataset, { method, priors = [] }: CalibrationSettings): void {
  priors.forEach((prior, question) => {
    if (!prior) return;
    if (method !== "BAYES") throw new UserError("INVALID_PRIOR", "Only the Bayesian method takes priors.", "priors");
    if (!isUsablePrior(prior))
      throw new UserError("INVALID_PRIOR", `${questions[question].id}: ${PRIOR_RULE}`, "priors");
  });
}

/**
 * Answers that carry no student ids leave every question alone, with a logit of 0 that says nothing. The default puts
 * such questions on one scale, as if the same kind of student had answered each, and a warning says so.
 */
function poolLoneQuestions(
  groups: LinkedGroup[],
  method: CalibrationMethod,
): { groups: LinkedGroup[]; pooled: number } {
  const lone = groups.filter(({ items }) => items.length === 1);
  if (method !== "BAYES" || lone.length < 2) return { groups, pooled: 0 };
  const pool = {
    items: lone.map(({ items }) => items[0]).sort((a, b) => a - b),
    persons: Uint32Array.from(lone.flatMap(({ persons }) => [...persons])).sort(),
  };
  return { groups: [...groups.filter(({ items }) => items.length > 1), pool], pooled: lone.length };
}

function unexamined(categories: Categories | null): QuestionStatistics {
  const responses = categories ? sum(categories.counts) : 0;
  return {
    responses,
    measure: null,
    facility: categories && dot(categories.counts, categories.credits) / responses,
    itemRest: null,
    infit: null,
    outfit: null,
    abilityGroups: [],
    options: [],
    sections: [],
    sittings: [],
    closest: null,
    flags: [],
    notes: [],
  };
}

/** An excluded question is measured on the scale that holds most of its students, and changes nothing there. */
function placeExcluded(
  dataset: Dataset,
  counted: CountedResponses,
  examiners: ScaleExaminer[],
  questions: QuestionStatistics[],
): void {
  const excluded = indices(questions.length).filter(
    (index) => dataset.questions[index].excluded && counted.categories[index],
  );
  if (excluded.length === 0) return;
  const kept = excluded.map((question) => unchanged(counted.matrix, question));
  const mostResponses = excluded.map(() => 0);
  for (const examiner of examiners) {
    const { start, person, score, origin } = columnsOf(select(counted.matrix, examiner.scale.data.persons, kept));
    excluded.forEach((question, item) => {
      const range = [start[item], start[item + 1]];
      if (range[1] - range[0] <= mostResponses[item]) return;
      mostResponses[item] = range[1] - range[0];
      const column = {
        person: person.subarray(...range),
        score: score.subarray(...range),
        origin: origin && origin.subarray(...range),
      };
      Object.assign(questions[question], examiner.examineOutsider(question, column));
    });
  }
}
