import fc from "fast-check";
import {
  IMAGE_SCHEME,
  questionContent,
  type AcceptedAnswer,
  type Gap,
  type Option,
  type QuestionContent,
} from "../../../src/domain/question.js";
import { imageOf } from "../../../src/formats/html/images.js";
import type { ExportedQuestion } from "../../../src/formats/question-export.js";
import { PNG } from "./support.js";

export const IMAGE = imageOf(PNG)!;

/** Whatever some layer of either format could mistake for its own syntax. */
const AWKWARD = [
  ...`mean Größe 平均 😀 שלום 0 a<b <b>x</b> <script>alert(1)</script> & &amp; &#60; ]]> <!-- "q" it's =1+1 ~ # { } %50% -> : ; $1 $& \\ a/b`.split(
    " ",
  ),
  "\\(\\frac{a}{b} < 1\\)",
];
const line = fc.array(fc.constantFrom(...AWKWARD), { minLength: 1, maxLength: 4 }).map((words) => words.join(" "));
const paragraphs = fc
  .tuple(line, fc.array(fc.tuple(fc.constantFrom("\n", "\n\n", "\n    ", "  "), line), { maxLength: 2 }))
  .map(([start, rest]) => start + rest.flat().join(""));
const rich = fc.oneof(
  paragraphs.map((text) => ({ text, html: null as string | null })),
  fc.constant({ text: "Not H₂O", html: "<p><strong>Not</strong> H<sub>2</sub>O</p>" }),
  fc.constant({ text: "See [a dot]", html: `<p>See <img src="${IMAGE_SCHEME}${IMAGE.hash}" alt="a dot" /></p>` }),
);
const feedback = fc.option(line).map((text) => (text === null ? {} : { feedback: text }));
const some = <Item>(item: fc.Arbitrary<Item>, minLength: number): fc.Arbitrary<Item[]> =>
  fc.array(item, { minLength, maxLength: 4 });

/** `moodle` adds what only Moodle can hold: partial credit, penalties, wildcards, case rules and mixed gaps. */
function keys(moodle: boolean): fc.Arbitrary<Partial<QuestionContent>> {
  const lesser = moodle ? fc.constantFrom(0, 0.5, 0.3333333) : fc.constant(0);
  const choices = some(fc.tuple(rich, feedback, moodle ? fc.constantFrom(0, 0.25, -0.3333333) : lesser), 2);
  const words = (text: fc.Arbitrary<string>, rest: fc.Arbitrary<number>, least = 1): fc.Arbitrary<AcceptedAnswer[]> =>
    fc
      .uniqueArray(fc.tuple(text, feedback, rest), { minLength: least, maxLength: 3, selector: ([text]) => text })
      .map((answers) =>
        answers.map(([text, told, credit], index) => ({ text, credit: index ? credit : 1, tolerance: null, ...told })),
      );
  const typed = words(moodle ? fc.oneof(line, fc.constant("mod*")) : line, moodle ? lesser : fc.constant(1));
  const numbers = fc
    .tuple(
      words(
        fc.integer({ min: -99_999, max: 99_999 }).map((number) => String(number / 100)),
        moodle ? lesser : fc.constant(1),
      ),
      fc.constantFrom(0, 0.005, 2),
    )
    .map(([answers, tolerance]) => answers.map((answer) => ({ ...answer, tolerance })));
  const gap = (kind: Gap["kind"], answers: fc.Arbitrary<AcceptedAnswer[]>): fc.Arbitrary<Gap> =>
    fc.record(
      {
        kind: fc.constant(kind),
        weight: fc.integer({ min: 1, max: moodle ? 3 : 1 }),
        caseSensitive: moodle && kind === "TEXT" ? fc.boolean() : fc.constant(false),
        answers,
      },
      { noNullPrototype: true },
    );
  const [typedGap, menu] = [gap("TEXT", typed), gap("SINGLE_CHOICE", words(line, lesser, 2))];
  const gaps = moodle
    ? some(fc.oneof(typedGap, menu, gap("NUMBER", numbers)), 1)
    : fc.oneof(some(typedGap, 1), some(menu, 1));

  return fc.oneof(
    fc.tuple(choices, fc.nat()).map(([all, pick]) => ({
      type: "SINGLE_CHOICE" as const,
      options: all.map(([text, told, credit], index): Option => {
        const correct = index === pick % all.length;
        return { ...text, correct, credit: correct ? 1 : credit, ...told };
      }),
    })),
    choices.map((all) => ({
      type: "MULTIPLE_CHOICE" as const,
      options: all.map(([text, told], index) => ({
        ...text,
        correct: index < 2,
        credit: index < 2 ? 0.5 : -0.5,
        ...told,
      })),
    })),
    fc.tuple(fc.boolean(), feedback).map(([truth, told]) => ({
      type: "TRUE_FALSE" as const,
      options: [truth, !truth].map((correct, index) => ({
        text: index ? "False" : "True",
        html: null,
        correct,
        credit: Number(correct),
        ...told,
      })),
    })),
    fc.tuple(typed, fc.boolean()).map(([acceptedAnswers, strict]) => ({
      type: "SHORT_ANSWER" as const,
      acceptedAnswers,
      caseSensitive: moodle && strict,
    })),
    numbers.map((acceptedAnswers) => ({ type: "NUMERIC" as const, acceptedAnswers })),
    some(paragraphs, 0).map((referenceAnswers) => ({ type: "ESSAY" as const, referenceAnswers })),
    fc.tuple(some(fc.tuple(rich, line), 2), fc.boolean()).map(([pairs, distractor]) => ({
      type: "MATCHING" as const,
      pairs: [
        ...pairs.map(([{ text, html }, match]) => ({ prompt: text, ...(html && { promptHtml: html }), match })),
        ...(distractor ? [{ prompt: null, match: "spare" }] : []),
      ],
    })),
    fc.tuple(gaps, line).map(([all, between]) => ({
      type: "CLOZE" as const,
      text: all.map((_, index) => `${between} [[${index + 1}]]`).join(" "),
      html: null,
      gaps: all,
      maxScore: all.reduce((sum, { weight }) => sum + weight, 0),
    })),
  );
}

export function questions(moodle: boolean): fc.Arbitrary<ExportedQuestion[]> {
  const question = fc.record({
    name: line,
    stem: rich,
    key: keys(moodle),
    explanation: fc.option(rich),
    keywords: fc.uniqueArray(
      line.filter((word) => !moodle || !/[<>]|&amp;|^0$/.test(word)),
      { maxLength: 2 },
    ),
    chapter: fc.constantFrom(null, "Unit 1", "Unit 1 / I/O & <files>", "统计"),
    maxScore: fc.constantFrom(1, 0.5, 12),
    difficulty: fc.option(
      fc.record({ level: fc.integer({ min: 1, max: 5 }), percent: fc.integer({ min: 1, max: 99 }) }),
    ),
  });
  return fc.array(question, { minLength: 1, maxLength: 6 }).map((all) =>
    all.map(({ stem, key, explanation, difficulty, name, ...fields }, index) => ({
      id: `q${index}`,
      aliases: [],
      content: questionContent({
        ...fields,
        name: `${index} ${name}`,
        ...stem,
        explanation: explanation?.text ?? null,
        ...(explanation?.html && { explanationHtml: explanation.html }),
        ...key,
      }),
      difficulty: difficulty && { level: difficulty.level, errorRate: difficulty.percent / 100, basis: "MEASURED" },
    })),
  );
}
