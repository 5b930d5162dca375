import { describe, expect, it } from "vitest";
import { keepFairSample } from "../../../src/analysis/marking/fair-sample.js";
import { gradebookOf } from "../../../src/analysis/marking/gradebook.js";
import { MarkingLoop, passedOver, type LoopResponse } from "../../../src/analysis/marking/loop.js";
import { nearMisses } from "../../../src/analysis/marking/near-misses.js";
import { planGrading, prepareFromWords } from "../../../src/analysis/marking/plan.js";
import { ResponseStatus } from "../../../src/domain/dataset.js";
import { questionContent } from "../../../src/domain/question.js";
import { QuestionGrader } from "../../../src/ml/grading/question-grader.js";
import { ICE, ICE_ANSWERS, iceQuiz } from "../../support/marked-class.js";

describe("the marking loop", () => {
  const prepared = prepareFromWords(
    ICE,
    ICE_ANSWERS.map(({ text }) => text),
  );
  const questionAfter = (marks: number) => ({
    grader: new QuestionGrader(prepared),
    responses: ICE_ANSWERS.map(({ correct }, at): LoopResponse => ({
      answer: prepared.indexOf[at],
      share: at < marks ? Number(correct) : null,
      origin: null,
      draw: at,
    })),
  });
  const checks = (wrong: number) =>
    Array.from({ length: 15 }, (_, at) => ({ suggested: 1, confidence: 0.97, given: Number(at >= wrong) }));

  it("asks about the least certain answer, and checks the first in the draw", () => {
    const loop = new MarkingLoop([questionAfter(5)], []);
    expect(loop.next("MARK")!.confidence).toBeCloseTo(Math.min(...loop.pending.map(({ confidence }) => confidence)), 6);
    expect(loop.next("SPOT_CHECK")!.response.draw).toBe(5);
  });

  it("advises stopping only after spot checks, and not when they contradict the model", () => {
    const action = (marks: number, done = checks(0)) => new MarkingLoop([questionAfter(marks)], done).advice().action;
    expect([action(0), action(70, []), action(70), action(70, checks(15)), action(80)]).toEqual([
      "MARK",
      "SPOT_CHECK",
      "APPROVE",
      "MARK",
      "DONE",
    ]);
  });

  it("goes on marking while one answer is in doubt, however well it expects to do on average", () => {
    const question = questionAfter(70);
    const suggestions = question.grader.suggest([]).map((each) => ({ ...each, confidence: 0.99 }));
    question.grader.suggest = () => suggestions;
    const advice = () => new MarkingLoop([question], []).advice();
    expect(advice().action).toBe("SPOT_CHECK");
    suggestions[question.responses[79].answer].confidence = 0.7;
    expect(advice()).toMatchObject({ action: "MARK", expectedAgreement: expect.closeTo(0.961, 6) });
  });

  it("suggests for an answer what was approved for its copy", () => {
    const question = questionAfter(40);
    question.responses.push({ ...question.responses[79], share: 0.5, origin: "SUGGESTION" });
    expect(new MarkingLoop([question], []).pending.at(-1)).toMatchObject({ share: 0.5, confident: false });
  });

  it("counts as random only the picks that the draw has passed", () => {
    const picked = (draw: number) => ({ draw, share: 1, origin: "MODEL_PICK" as const });
    const responses = [picked(1), picked(3), { draw: 4, share: null, origin: null }, picked(5)];
    expect([2, 6].map((checked) => passedOver(responses, checked).map(({ draw }) => draw))).toEqual([[1], [1, 3]]);
  });

  it("counts a half-marked question's blanks only in step with its random picks", () => {
    const dataset = iceQuiz([...Array(20).fill("words"), ...Array(10).fill("")]);
    dataset.responses.status.fill(ResponseStatus.MARKED, 0, 10);
    keepFairSample(dataset.responses, new Uint8Array(30).fill(1, 0, 6), dataset);
    const count = (status: number) => dataset.responses.status.filter((each) => each === status).length;
    expect([count(ResponseStatus.MARKED), count(ResponseStatus.BLANK)]).toEqual([4, 2]);
  });
});

describe("the choice of depth", () => {
  const uniform = ["Ice is less dense", "Ice is less dense than water"];
  it.each([
    [ICE, { errorRate: 0.1 }, false, "DIFFICULTY"],
    [ICE, { errorRate: 0.6, bloom: { process: "REMEMBER", knowledge: "FACTUAL" } }, true, "DIFFICULTY"],
    [ICE, { bloom: { process: "REMEMBER", knowledge: "FACTUAL" } }, false, "BLOOM"],
    [ICE, {}, true, "BLOOM"],
    [{ ...ICE, text: "" }, {}, false, "VARIATION"],
    [{ ...ICE, referenceAnswers: [] }, {}, false, "UNSUPPORTED"],
  ] as const)("goes by the best evidence that there is (%#)", (content, known, deep, basis) => {
    expect(
      planGrading(questionContent({ ...content, referenceAnswers: [...content.referenceAnswers] }), uniform, known)
        .depth,
    ).toMatchObject({ deep, basis });
  });
});

describe("near misses", () => {
  const kindOf = (key: string, text: string, caseSensitive = false) => {
    const content = questionContent({ caseSensitive, acceptedAnswers: [{ text: key, credit: 1, tolerance: null }] });
    return nearMisses(content, [{ text, share: 0 }])[0]?.kind ?? null;
  };

  it.each([
    ["25 cm", "25cm", "FORM"],
    ["2.5", "2,50", "FORM"],
    ["mitochondria", "The mitochondria.", "FORM"],
    ["photosynthesis", "photosynthsis", "TYPING_SLIP"],
    ["separate", "seperate", "TYPING_SLIP"],
    ["necessary", "neccessary", "TYPING_SLIP"],
  ])("offers for the key %s the answer %s", (key, text, kind) => {
    expect(kindOf(key, text)).toBe(kind);
  });

  it.each([
    ["25 cm", "52 cm"],
    ["25 cm", "25 mm"],
    ["25", "2 5"],
    ["5", "-5"],
    ["100", "1"],
    ["1", "1,000"],
    ["nitrate", "nitrite"],
    ["ethane", "ethene"],
    ["ethanol", "methanol"],
    ["afferent", "efferent"],
    ["mitosis", "meiosis"],
    ["absorption", "adsorption"],
    ["hypertonic", "hypotonic"],
    ["intracellular", "intercellular"],
    ["microeconomics", "macroeconomics"],
    ["mode", "model"],
  ])("does not take for the key %s the answer %s", (key, text) => {
    expect(kindOf(key, text)).toBeNull();
  });

  it("respects a key that minds capitals", () => {
    expect(kindOf("Co", "CO", true)).toBeNull();
  });
});

describe("the gradebook file", () => {
  it("gives Canvas its columns, each student's best total, and no formula", () => {
    const attempt = (id: string, total: number, awaiting = false) => ({
      student: { id, name: `=${id}`, aliases: [{ kind: "LMS_ID" as const, value: id }] },
      ...{ total, maxScore: 10, awaiting },
    });
    const { csv, warnings } = gradebookOf(
      { name: "Quiz 1", source: "CANVAS" },
      [attempt("7", 4), attempt("7", 8.5), attempt("8", 3, true)],
      null,
    );
    expect(csv.split("\r\n")).toEqual([
      '"Student","ID","SIS User ID","SIS Login ID","Section","Quiz 1"',
      '"Points Possible","","","","",10',
      `"'=7","7","","","",8.5`,
      "",
    ]);
    expect(warnings).toMatchObject([{ code: "AWAITING_MARKS" }]);
  });
});
