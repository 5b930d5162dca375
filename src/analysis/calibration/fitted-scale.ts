import type { Ability, CalibrationSettings, Measure, Scale } from "../../domain/calibration.js";
import type { Normal } from "../../domain/difficulty.js";
import {
  type AbilityEstimates,
  eapAbilities,
  eapReliability,
  wleAbilities,
  wleReliability,
} from "../../psychometrics/abilities.js";
import { andersenTest } from "../../psychometrics/andersen.js";
import { fitBayes } from "../../psychometrics/bayes.js";
import { fitCml } from "../../psychometrics/cml.js";
import { expectedErrorRate } from "../../psychometrics/error-rate.js";
import { estimableItems } from "../../psychometrics/estimable.js";
import { fitJml } from "../../psychometrics/jml.js";
import type { LinkedGroup } from "../../psychometrics/linking.js";
import { fitMml } from "../../psychometrics/mml.js";
import { Posteriors } from "../../psychometrics/posteriors.js";
import type { RaschFit } from "../../psychometrics/rasch-fit.js";
import { indices, type ResponseMatrix, select, unchanged } from "../../psychometrics/response-matrix.js";
import { countsOf, formTopScore, type ScoreGroups, scoreGroups } from "../../psychometrics/score-groups.js";
import { mean, median, sum, variance, Z_95 } from "../../psychometrics/statistics.js";
import { anchor } from "./anchoring.js";
import { mergedCredits } from "./categories.js";
import type { CountedResponses } from "./counted-responses.js";
import { informationCurve } from "./information-curve.js";
import { seWithMachineMarks } from "./machine-marks.js";

/** One linked group with its estimates, which stay centred on 0 until they are reported. */
export interface FittedGroup {
  /** The question behind each item of `matrix`, and the counted person behind each of its persons. */
  questions: number[];
  persons: Uint32Array;
  /** By item and score. */
  credits: number[][];
  matrix: ResponseMatrix;
  groups: ScoreGroups;
  fit: RaschFit;
}

/** Null where a plain method has no finite estimate. */
export function fitGroup(
  counted: CountedResponses,
  linked: LinkedGroup,
  settings: CalibrationSettings,
): FittedGroup | null {
  const { method } = settings;
  let { persons } = linked;
  let kept = linked.items.map((question) => unchanged(counted.matrix, question));
  let matrix = select(counted.matrix, persons, kept);
  if (method === "CML" || method === "JML") {
    const estimable = estimableItems(matrix);
    const narrowed = select(matrix, indices(persons.length), estimable);
    const answering = indices(persons.length).filter((person) => narrowed.start[person + 1] > narrowed.start[person]);
    matrix = select(
      narrowed,
      answering,
      estimable.map((_, item) => unchanged(narrowed, item)),
    );
    persons = Uint32Array.from(answering, (person) => linked.persons[person]);
    kept = estimable.map(({ item, scores }) => ({ item: linked.items[item], scores }));
  }
  if (method !== "BAYES" && kept.length < 2) return null;
  const questions = kept.map(({ item }) => item);
  const groups = scoreGroups(matrix);
  const fit =
    method === "BAYES"
      ? fitBayes(groups, centredPriors(questions, settings))
      : { MML: fitMml, CML: fitCml, JML: fitJml }[method](groups);
  const credits = kept.map(({ item, scores }) => mergedCredits(counted.categories[item]!, scores));
  if (!fit) return null;
  questions.forEach((question, item) => {
    fit.se[item] = seWithMachineMarks(fit.se[item], credits[item].length - 1, counted.markErrors[question]);
  });
  return { questions, persons, credits, matrix, groups, fit };
}

/** Priors are given on the reported scale, whose origin the anchors have moved away from the mean difficulty. */
function centredPriors(questions: number[], { priors = [], anchors = [] }: CalibrationSettings): (Normal | null)[] {
  const anchored = questions.flatMap((question) => anchors[question]?.logit ?? []);
  const centre = anchored.length > 0 ? mean(anchored) : 0;
  return questions
    .map((question) => priors[question] ?? null)
    .map((prior) => prior && { ...prior, mean: prior.mean - centre });
}

/** Andersen's test needs three conditional fits, which take minutes when every student of a large course has their own form. */
const ANDERSEN_BUDGET = 2e6;

/** A fitted group in its place on a named scale, with its students' abilities. */
export class FittedScale {
  readonly posteriors: Posteriors;
  /** By score group. */
  readonly eap: AbilityEstimates;
  readonly wle: AbilityEstimates;
  readonly drifted: Map<number, number>;
  /** Added to a centred figure, it gives the reported one. */
  readonly shift: number;
  private readonly abilities: Ability[];

  constructor(
    readonly id: string,
    readonly data: FittedGroup,
    private readonly settings: CalibrationSettings,
  ) {
    const { groups, fit, questions } = data;
    const anchors = questions
      .map((question) => settings.anchors?.[question])
      .map((held) => (held?.scale === id ? held : null));
    ({ shift: this.shift, drifted: this.drifted } = anchor(fit.difficulties, fit.se, anchors));
    for (const item of this.drifted.keys()) {
      if (sum(countsOf(groups, item)) <= (anchors[item]!.responses ?? 0)) this.drifted.delete(item);
    }
    this.posteriors = Posteriors.of(groups, fit, fit.population);
    this.abilities = new Array<Ability>(groups.score.length);
    this.eap = eapAbilities(this.posteriors);
    this.wle = wleAbilities(groups, fit, this.eap.ability);
  }

  get population(): Normal {
    return { mean: this.data.fit.population.mean + this.shift, sd: this.data.fit.population.sd };
  }

  /** Persons of one score group share the object. */
  ability(person: number): Ability {
    const { eap, wle, shift } = this;
    const group = this.data.groups.groupOf[person];
    return (this.abilities[group] ??= {
      scale: this.id,
      wle: wle.ability[group] + shift,
      wleSe: wle.se[group],
      eap: eap.ability[group] + shift,
      eapSe: eap.se[group],
    });
  }

  measure(item: number): Measure {
    const { fit, credits } = this.data;
    const own = (values: Float64Array): Float64Array => values.subarray(fit.stepStart[item], fit.stepStart[item + 1]);
    return this.measureOf(own(fit.steps), own(fit.stepSe), fit.se[item], credits[item]);
  }

  /** From centred steps. */
  measureOf(centredSteps: Float64Array, stepSe: Float64Array, se: number, credits: number[]): Measure {
    const steps = Array.from(centredSteps, (step) => step + this.shift);
    const logit = mean(steps);
    const errorRate = expectedErrorRate(steps, this.population, credits);
    const interval = { low: logit - Z_95 * se, high: logit + Z_95 * se };
    return { scale: this.id, logit, se, ...interval, steps, stepSe: [...stepSe], credits, errorRate };
  }

  /** In logits on the scale, by score group. */
  get reportedWle(): Float64Array {
    return this.wle.ability.map((ability) => ability + this.shift);
  }

  summary(measures: Measure[], studentCount: number, meanQ3: number | null): Scale {
    const { groups, fit } = this.data;
    return {
      id: this.id,
      questionCount: measures.length,
      studentCount,
      population: this.population,
      difficulties: { mean: this.shift, sd: Math.sqrt(variance(fit.difficulties)) },
      reliability: eapReliability(groups, this.eap),
      wleReliability: wleReliability(groups, this.wle),
      logLikelihood: fit.logLikelihood,
      andersen: this.andersen(),
      meanQ3,
      information: informationCurve(measures.map((measure) => [measure])),
    };
  }

  private andersen(): Scale["andersen"] {
    const { matrix, groups } = this.data;
    const work = groups.forms.reduce((total, form) => total + form.length * formTopScore(groups, form), 0);
    if (work > ANDERSEN_BUDGET && this.settings.method !== "CML") return null;
    const abilities = Float64Array.from(groups.groupOf, (group) => this.wle.ability[group]);
    const middle = median(abilities) + 1e-6;
    return andersenTest(matrix, (person) => abilities[person] <= middle);
  }
}
