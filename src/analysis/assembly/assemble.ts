import type { BankQuestion, Blueprint, TestForm } from "../../domain/assembly.js";
import type { Scale } from "../../domain/calibration.js";
import type { Normal } from "../../domain/difficulty.js";
import { type Notice, UserError } from "../../domain/errors.js";
import { counted, quoted } from "../../domain/phrases.js";
import { expectedErrorRate, logitOfErrorRate } from "../../psychometrics/error-rate.js";
import { indices } from "../../psychometrics/response-matrix.js";
import { mean, Z_95 } from "../../psychometrics/statistics.js";
import { mainScale, populationOf } from "../estimate.js";
import { percent } from "../flags/wording.js";
import { forecast, type Item } from "./forecast.js";
import { nearDuplicateTest } from "./near-duplicates.js";
import { searchForms } from "./search.js";

interface NamedQuota {
  field: "chapters" | "processes";
  name: string;
  min: number;
  max: number;
  holds(question: BankQuestion): boolean;
}

/** Misses beyond these are reported. */
const CLOSE = { errorRate: 0.03, betweenForms: 0.02, spread: 0.3 };

/** Chooses forms of equal difficulty. They share only the required questions, and no form holds near-duplicates. */
export function assembleTests(
  bank: BankQuestion[],
  blueprint: Blueprint,
  scales: Scale[],
): { forms: TestForm[]; warnings: Notice[] } {
  const scale = mainScale(scales);
  const population = populationOf(scale);
  const quotas = quotasOf(blueprint);
  checkSupply(bank, blueprint, quotas);

  const candidates = bank.map((question) => ({
    ...itemOf(question, scale?.id ?? null, population),
    required: question.required,
    quotas: indices(quotas.length).filter((quota) => quotas[quota].holds(question)),
  }));
  const clash = blueprint.allowNearDuplicates ? () => false : nearDuplicateTest(bank.map(({ content }) => content));
  const found = searchForms({ ...blueprint, candidates, quotas, clash });
  if (!found) {
    throw impossible(
      "Too many of the questions are near-duplicates of each other. Shorten the test, or allow them.",
      "length",
    );
  }
  const unmet = quotas.find(({ min, max }, at) => found.some(({ counts }) => counts[at] < min || counts[at] > max));
  if (unmet) {
    throw impossible(
      `No test was found that meets the limits for ${unmet.name} together with the others. Loosen one.`,
      unmet.field,
    );
  }

  const forms = found.map(({ members }) => {
    const questions = members.sort((a, b) => candidates[a].errorRate - candidates[b].errorRate);
    return {
      questions,
      ...forecast(
        questions.map((question) => candidates[question]),
        population,
      ),
    };
  });
  return { forms, warnings: warningsOf(forms, bank, blueprint) };
}

/** Logits compare only within a scale, so a question from another is placed by its error rate. */
function itemOf({ content, difficulty, scoring }: BankQuestion, scale: string | null, population: Normal): Item {
  const here = difficulty.scale === scale;
  const logit = here ? difficulty.logit : logitOfErrorRate(difficulty.errorRate, population);
  const { steps: measured, credits } = (here && scoring) || { steps: [logit], credits: [0, 1] };
  const steps = measured.map((step) => step - mean(measured) + logit);
  const se = (difficulty.high - difficulty.low) / (2 * Z_95);
  return {
    logit,
    se,
    steps,
    credits,
    marks: content.maxScore,
    errorRate: expectedErrorRate(steps, population, credits),
  };
}

function quotasOf({ chapters, processes }: Blueprint): NamedQuota[] {
  return [
    ...chapters.map(({ kind, min, max }): NamedQuota => {
      return {
        field: "chapters",
        name: `the chapter ${quoted(kind)}`,
        min,
        max,
        holds: ({ content }) => content.chapter === kind,
      };
    }),
    ...processes.map(({ kind, min, max }): NamedQuota => {
      return { field: "processes", name: `the level ${kind}`, min, max, holds: ({ process }) => process === kind };
    }),
  ];
}

function checkSupply(bank: BankQuestion[], { length, forms }: Blueprint, quotas: NamedQuota[]): void {
  const check = (questions: BankQuestion[], each: number, name: string, field: string): void => {
    const required = questions.filter((question) => question.required).length;
    const needed = required + forms * Math.max(0, each - required);
    if (questions.length >= needed) return;
    const supply = `${counted(questions.length, "usable question")}${name}`;
    throw impossible(`The bank has ${supply}, and this needs ${needed}. Ask for fewer, or add questions.`, field);
  };
  if (bank.filter(({ required }) => required).length > length) {
    throw impossible("More questions are required than the test is long.", "requiredQuestionIds");
  }
  check(bank, length, "", "length");
  for (const { name, min, field, holds } of quotas) check(bank.filter(holds), min, ` for ${name}`, field);
}

function impossible(message: string, field: string): UserError {
  return new UserError("NO_TEST_POSSIBLE", message, field);
}

function warningsOf(forms: TestForm[], bank: BankQuestion[], { errorRate, spread }: Blueprint): Notice[] {
  const warnings: Notice[] = [];
  const warn = (code: string, message: string): number => warnings.push({ code, message });
  const rates = forms.map((form) => form.errorRate);
  const spreads = mean(forms.map((form) => form.spread));
  if (Math.abs(mean(rates) - errorRate) > CLOSE.errorRate) {
    const wanted = mean(rates) < errorRate ? "harder" : "easier";
    warn(
      "TARGET_MISSED",
      `Students would lose ${percent(mean(rates))} of the marks, not ${percent(errorRate)}. The bank needs ${wanted} questions.`,
    );
  }
  if (Math.abs(spreads - spread) > CLOSE.spread) {
    warn("SPREAD_MISSED", `The difficulties spread by ${spreads.toFixed(1)} logits, not ${spread.toFixed(1)}.`);
  }
  if (Math.max(...rates) - Math.min(...rates) > CLOSE.betweenForms) {
    const range = `${percent(Math.min(...rates))} to ${percent(Math.max(...rates))}`;
    warn("FORMS_DIFFER", `The forms are not equally hard: students would lose from ${range} of the marks.`);
  }
  const chosen = new Set(forms.flatMap(({ questions }) => questions));
  const unmeasured = [...chosen].filter(
    (question) => !["MEASURED", "STATED"].includes(bank[question].difficulty.basis),
  );
  if (unmeasured.length > 0) {
    warn(
      "UNMEASURED",
      `${unmeasured.length} of the ${chosen.size} questions have no marked responses yet, so the forecast is rough.`,
    );
  }
  return warnings;
}
