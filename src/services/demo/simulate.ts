import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { type Dataset, ResponseStatus } from "../../domain/dataset.js";
import type { QuestionContent } from "../../domain/question.js";
import { scoreProbabilities } from "../../psychometrics/model.js";
import { Random } from "../../psychometrics/random.js";
import { DEMO_QUIZZES, UNUSED_QUESTIONS } from "./questions.js";
import type { ScriptedQuestion } from "./script.js";

const CLASS_SIZE = 160;
const FIRST_QUIZ = Date.UTC(2026, 9, 5, 9);
const QUIZ_INTERVAL_MS = 21 * 86_400_000;
const ABSENT = 0.04;
const SKIPPED = 0.02;

interface Learner {
  ability: number;
  evening: boolean;
}

/** A class that answers by the Rasch model, apart from the faults that the script plants. Always the same one. */
export function simulateCourse(): Dataset {
  const random = new Random(2027);
  const builder = new DatasetBuilder();
  const learners = Array.from({ length: CLASS_SIZE }, (_, index): Learner => {
    const id = `sim-${String(index + 1).padStart(3, "0")}`;
    const evening = index % 2 === 1;
    const [name, sections] = [`Simulated student ${id.slice(4)}`, [evening ? "Evening class" : "Day class"]];
    builder.addStudent({ id, name, sections, aliases: [{ kind: "FILE_ID", value: id }] });
    return { ability: random.normal(0.7, 1.1), evening };
  });
  const addQuestion = (script: ScriptedQuestion): number => {
    const id = `demo-${builder.questions.length + 1}`;
    return builder.addQuestion({ id, aliases: [`plain:${id}`], content: asWritten(script, random) });
  };

  DEMO_QUIZZES.forEach(([name, scripts], index) => {
    const quiz = builder.addQuiz({ name, source: "FILE", aliases: [`demo:quiz:${index + 1}`] });
    const questions = scripts.map(addQuestion);
    for (const question of questions) builder.addItem(quiz, { question });
    learners.forEach((learner, student) => {
      if (random.next() < ABSENT) return;
      const startedAt = FIRST_QUIZ + index * QUIZ_INTERVAL_MS + random.int(720) * 60_000;
      const attempt = builder.addAttempt({ quiz, student, startedAt });
      let deserved = 0;
      scripts.forEach((script, slot) => {
        deserved = drawScore(script, learner, deserved, random);
        respond(builder, attempt, questions[slot], script, deserved, random);
      });
    });
  });
  UNUSED_QUESTIONS.forEach(addQuestion);
  return builder.build();
}

/** As the instructor entered it: the options in no telling order, and for one question with the wrong key. */
function asWritten({ content, fault }: ScriptedQuestion, random: Random): QuestionContent {
  const key = fault === "WRONG_KEY" ? 1 : 0;
  const options = content.options.map((option, index) => ({
    ...option,
    correct: index === key,
    credit: Number(index === key),
  }));
  const trueFirst = (): typeof options => options.sort((a, b) => b.text.localeCompare(a.text));
  return { ...content, options: content.type === "TRUE_FALSE" ? trueFirst() : random.shuffled(options) };
}

function drawScore(
  { content, difficulty, fault }: ScriptedQuestion,
  learner: Learner,
  lastScore: number,
  random: Random,
): number {
  if (fault === "COIN_TOSS") return Number(random.next() < 0.5);
  if (fault === "GIVEN_AWAY" && random.next() < 0.85) return lastScore;
  const hardness = difficulty + (fault === "NOT_TAUGHT_IN_EVENING" && learner.evening ? 2.6 : 0);
  const steps = content.maxScore === 1 ? [hardness] : [hardness - 0.6, hardness + 0.6];
  const chances = new Float64Array(steps.length + 1);
  scoreProbabilities(learner.ability, steps, 0, steps.length, chances);
  return random.weighted(chances);
}

function respond(
  { questions, responses }: DatasetBuilder,
  attempt: number,
  question: number,
  script: ScriptedQuestion,
  deserved: number,
  random: Random,
): void {
  if (deserved === 0 && random.next() < SKIPPED) return responses.add(attempt, question, ResponseStatus.BLANK, 0);
  const { options, acceptedAnswers } = questions[question].content;
  if (!script.typed) {
    const [right, ...wrong] = script.content.options;
    const { text } = deserved ? right : wrong[random.weighted(wrong.map((_, rank) => 1 / (rank + 1)))];
    const index = options.findIndex((option) => option.text === text);
    return responses.add(attempt, question, ResponseStatus.MARKED, options[index].credit, { text, chosen: 1 << index });
  }
  const pick = <T>(values: T[]): T => values[random.int(values.length)];
  const { parts } = pick(script.typed.filter(({ score }) => score === deserved));
  const text = parts.map(pick).join(" ").trim();
  if (random.next() < (script.unmarked ?? 0))
    return responses.add(attempt, question, ResponseStatus.AWAITING_MARK, 0, { text });
  const [key] = acceptedAnswers;
  responses.add(attempt, question, ResponseStatus.MARKED, key ? Number(key.text === text.toLowerCase()) : deserved, {
    text,
  });
}
