import { bloomOf } from "../../src/analysis/evidence/bloom.js";
import { answerVariation } from "../../src/analysis/evidence/variation.js";
import { PAPER_GROUPS } from "../../src/ml/grading/features/paper.js";
import { suitsEntailment } from "../../src/ml/grading/models.js";
import { SELECTORS, type Predictors } from "../../src/ml/grading/paper/selection.js";
import { classify, TreeLearner } from "../../src/ml/grading/paper/tree.js";
import { sum } from "../../src/psychometrics/statistics.js";
import { encoded, extracted, percent, readCorpus, unencoded, type ExtractedQuestion } from "../support/grading.js";

/** Those with reference answers, in a language that can be parsed. */
const CORPORA = ["scientsbank", "beetle", "saf-en", "saf-de"];
const GROUPS = Object.entries(PAPER_GROUPS);
const SHALLOW_SETS = 2;

type Table = Record<string, Record<string, string>>;

export async function run(args: string[]): Promise<void> {
  console.log(
    "The paper's own corpus, CSSAG, could not be had. These are public corpora, so the figures are not its figures.",
  );
  const [sets, choices, outcomes]: Table[] = [{}, {}, {}];
  for (const name of args.length > 0 ? args : CORPORA) {
    const [corpus, variant] = name.split(":");
    const put = (table: Table, row: string, value: string): void => void ((table[row] ??= {})[name] = value);
    const plain = readCorpus(corpus).map(unencoded);
    // Of the models, the tree uses only entailment.
    const questions = (
      plain.every(({ given }) => suitsEntailment(given))
        ? await encoded(plain, variant === "fp32" ? variant : "int8")
        : plain
    ).map(extracted);
    const total = sum(questions.map(({ answers }) => answers.length));
    const hits = leaveOneQuestionOut(questions);
    const accuracy = (pick: (bySet: number[], question: number) => number): string =>
      percent(sum(hits.map(pick)) / total);

    const correct = sum(questions.map(({ answers }) => answers.filter((answer) => answer.correct).length));
    put(sets, "Majority", percent(Math.max(correct, total - correct) / total));
    hits[0].forEach((_, set) =>
      put(
        sets,
        `${set > 0 ? "+ " : ""}${GROUPS[set][0]}`,
        accuracy((bySet) => bySet[set]),
      ),
    );
    put(
      sets,
      "Best set for each question, with hindsight",
      accuracy((bySet) => Math.max(...bySet)),
    );

    const deepWins = hits.map((bySet) => {
      const lead = Math.max(...bySet.slice(SHALLOW_SETS)) - Math.max(...bySet.slice(0, SHALLOW_SETS));
      return lead === 0 ? null : lead > 0;
    });
    const decided = deepWins.filter((wins) => wins !== null);
    put(choices, "Questions with one best kind", `${decided.length} of ${questions.length}`);
    const predictors = questions.map(predictorsOf);
    const selectors: typeof SELECTORS = {
      "Always deep": (all) => all.map(() => true),
      "Always shallow": (all) => all.map(() => false),
      ...SELECTORS,
    };
    for (const [way, select] of Object.entries(selectors)) {
      const deep = select(predictors, deepWins);
      put(choices, way, percent(deep.filter((choice, at) => choice === deepWins[at]).length / decided.length));
      put(
        outcomes,
        way,
        accuracy((bySet, at) => (deep[at] ? bySet.at(-1)! : bySet[SHALLOW_SETS - 1])),
      );
    }
  }
  console.log(
    "\nLeave-one-question-out accuracy of the decision tree (§5.3). Entailment runs only on short English answers.",
  );
  console.table(sets);
  console.log("\nAccuracy of predicting whether shallow or deep features do better (Tables 7 and 8)");
  console.table(choices);
  console.log("\nGrading accuracy under each way of choosing");
  console.table(outcomes);
}

/** For each question and each cumulative feature set, how many answers a tree of the other questions grades rightly. */
function leaveOneQuestionOut(questions: ExtractedQuestion[]): number[][] {
  const rows = questions.flatMap(({ answers, given, extraction }, question) =>
    answers.map(({ correct }, at) => ({ question, correct, features: extraction.answers[given.indexOf[at]].features })),
  );
  const groups = GROUPS.map(([, names]) => names).filter(([name]) => rows.every(({ features }) => name in features));
  const known = rows.map(({ features }) => Object.fromEntries(groups.flat().map((name) => [name, features[name]])));
  const learner = new TreeLearner(
    known,
    rows.map(({ correct }) => correct),
  );
  return questions.map((_, question) => {
    const others = [...rows.keys()].filter((row) => rows[row].question !== question);
    const own = rows.filter((row) => row.question === question);
    return groups.map((_, set) => {
      const tree = learner.fit(others, groups.slice(0, set + 1).flat());
      return own.filter(({ features, correct }) => classify(tree, features) === correct).length;
    });
  });
}

/** Too few students link these corpora's questions for a Rasch fit, so difficulty is the logit of the share wrong. */
function predictorsOf({ content, answers }: ExtractedQuestion): Predictors {
  const right = answers.filter(({ correct }) => correct).length;
  const similarity =
    answerVariation(
      answers.map(({ text }) => text),
      [],
    )?.similarity ?? 0;
  return { difficulty: Math.log((answers.length - right + 0.5) / (right + 0.5)), bloom: bloomOf(content), similarity };
}
