import { writeFileSync } from "node:fs";
import { EVIDENCE_WEIGHTS_FILE } from "../../src/analysis/evidence/weights.js";
import { mean } from "../../src/psychometrics/statistics.js";
import { CORPORA, loadCourse } from "./corpora.js";
import { type Errors, errorsAfter } from "./errors.js";
import { learnWeights } from "./learn.js";

const MARKED = [0, 3, 5, 10, 20];
/** Finer steps for the estimator without a prior, to read off how many students it needs to do as well. */
const MORE_MARKED = [1, 2, 7, 14];
const DRAWS = 20;

const PARTS: Record<string, () => void | Promise<void>> = {
  errors: estimateErrors,
  variation: async () => (await import("./variation.js")).variationFigures(),
  flags: async () => (await import("./flags.js")).flagRates(),
  train: writeWeights,
};

export async function run([part = "errors"]: string[]): Promise<void> {
  if (!Object.hasOwn(PARTS, part)) throw new Error(`Name a part: ${Object.keys(PARTS).join(", ")}.`);
  await PARTS[part]();
}

function estimateErrors(): void {
  const training = new Map(
    Object.entries(CORPORA).map(([name, folders]) => [name, folders.map((folder) => loadCourse(folder, true))]),
  );
  const counts = [...MARKED, ...MORE_MARKED].sort((a, b) => a - b);
  const results = new Map<string, Errors[]>();
  for (const [name, folders] of Object.entries(CORPORA)) {
    const weights = learnWeights([...training].flatMap(([other, courses]) => (other === name ? [] : courses)));
    const courses = folders.map((folder) => loadCourse(folder));
    results.set(
      name,
      counts.map((marked) => pooled(courses.map((course) => errorsAfter(course, marked, weights, DRAWS)))),
    );
  }
  const corpora = [...results.values()];
  results.set(
    "All questions",
    counts.map((_, at) => pooled(corpora.map((errors) => errors[at]))),
  );

  console.log(`Root mean square error in logits, over ${DRAWS} draws, with weights learned on the other corpora`);
  for (const [name, errors] of results) {
    const curve = errors.map(({ plain }, at) => ({ marked: counts[at], error: rootMeanSquare(plain) }));
    const rows = MARKED.map((marked) => {
      const { joined, plain, covered } = errors[counts.indexOf(marked)];
      const change = (measure: (values: number[]) => number): string =>
        `${(100 * (measure(joined) / measure(plain) - 1)).toFixed(1)}%`;
      // After the most marks, so few answers are left for the truth that the curve no longer falls.
      const needed = marked === MARKED.at(-1) ? null : studentsFor(rootMeanSquare(joined), curve);
      const row = {
        "responses alone": rootMeanSquare(plain).toFixed(3),
        joined: rootMeanSquare(joined).toFixed(3),
        change: change(rootMeanSquare),
        "in mean absolute error": change((values) => mean(values.map(Math.abs))),
        "students saved": needed === null ? "" : (needed - marked).toFixed(1),
        "95% coverage": mean(covered.map(Number)).toFixed(3),
      };
      return [`${marked} marked`, row];
    });
    console.log(name);
    console.table(Object.fromEntries(rows));
  }
}

/** Where the curve first falls to this error. Null if it never does. */
function studentsFor(error: number, curve: { marked: number; error: number }[]): number | null {
  const at = curve.findIndex((point) => point.error <= error);
  if (at <= 0) return at === 0 ? 0 : null;
  const [before, after] = [curve[at - 1], curve[at]];
  return before.marked + ((after.marked - before.marked) * (before.error - error)) / (before.error - after.error);
}

function pooled(parts: Errors[]): Errors {
  return {
    joined: parts.flatMap(({ joined }) => joined),
    plain: parts.flatMap(({ plain }) => plain),
    covered: parts.flatMap(({ covered }) => covered),
  };
}

function rootMeanSquare(values: number[]): number {
  return Math.sqrt(mean(values.map((value) => value ** 2)));
}

function writeWeights(): void {
  const weights = learnWeights(
    Object.values(CORPORA).flatMap((folders) => folders.map((folder) => loadCourse(folder, true))),
  );
  const json = JSON.stringify(weights, (_, value) => (typeof value === "number" ? Number(value.toFixed(3)) : value), 2);
  writeFileSync(EVIDENCE_WEIGHTS_FILE, `${json}\n`);
  console.log(json);
}
