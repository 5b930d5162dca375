import type {
  AcceptedAnswerInput,
  EditedQuestionQuery,
  MatchingPairInput,
  QuestionDraftInput,
  QuestionType,
} from "../../generated/graphql";

export type Stored = NonNullable<EditedQuestionQuery["question"]>;

/** Formatted wording is edited as its HTML, so that an edit keeps its images. */
export interface Wording {
  source: string;
  isHtml: boolean;
}

export interface OptionDraft extends Wording {
  correct: boolean;
  credit?: number;
  feedback?: string | null;
}

export interface Draft {
  /** The version that it started from. */
  version: number | null;
  type: QuestionType;
  name: string;
  chapter: string;
  maxScore: string;
  stem: Wording;
  options: OptionDraft[];
  acceptedAnswers: AcceptedAnswerInput[];
  pairs: MatchingPairInput[];
  referenceAnswers: string[];
  explanation: string;
}

export function plainOption(source = "", correct = false): OptionDraft {
  return { source, isHtml: false, correct };
}

export function hasOptions(type: QuestionType): boolean {
  return type === "SINGLE_CHOICE" || type === "MULTIPLE_CHOICE" || type === "TRUE_FALSE";
}

export function draftOf(question: Stored | null): Draft {
  const wording = ({ text, html }: { text: string; html?: string | null }): Wording => ({
    source: html ?? text,
    isHtml: !!html,
  });
  return {
    version: question?.version ?? null,
    type: question?.type ?? "SINGLE_CHOICE",
    name: question?.name ?? "",
    chapter: question?.chapter ?? "",
    maxScore: `${question?.maxScore ?? 1}`,
    stem: wording(question ?? { text: "" }),
    options: question?.options.length
      ? question.options.map(({ text, html, ...rest }) => ({ ...wording({ text, html }), ...rest }))
      : [plainOption("", true), plainOption(), plainOption(), plainOption()],
    acceptedAnswers: question?.acceptedAnswers.length ? question.acceptedAnswers : [{ text: "", credit: 1 }],
    pairs: question?.pairs.length
      ? question.pairs
      : [
          { prompt: "", match: "" },
          { prompt: "", match: "" },
        ],
    referenceAnswers: question?.referenceAnswers.length ? question.referenceAnswers : [""],
    explanation: question?.explanation ?? "",
  };
}

/** Leaves out the rows that are empty, and the parts that the question's type has no use for. */
export function inputOf({ type, ...draft }: Draft): QuestionDraftInput {
  const wording = ({ source, isHtml }: Wording) => (isHtml ? { html: source } : { text: source });
  return {
    type,
    name: draft.name,
    chapter: draft.chapter.trim() || null,
    maxScore: Number(draft.maxScore) || 1,
    explanation: draft.explanation.trim() || null,
    ...wording(draft.stem),
    options: hasOptions(type)
      ? draft.options
          .filter(({ source }) => source.trim())
          .map(({ source, isHtml, ...rest }) => ({ ...wording({ source, isHtml }), ...rest }))
      : [],
    acceptedAnswers:
      type === "SHORT_ANSWER" || type === "NUMERIC" ? draft.acceptedAnswers.filter(({ text }) => text.trim()) : [],
    pairs:
      type === "MATCHING"
        ? draft.pairs
            .filter(({ match }) => match.trim())
            .map(({ prompt, match }) => ({ prompt: prompt || null, match }))
        : [],
    referenceAnswers: draft.referenceAnswers.filter((answer) => answer.trim()),
  };
}

/** An edit names only what it changed, so that what the editor cannot show stays as it was. */
export function changesOf(draft: Draft, stored: Stored): QuestionDraftInput {
  const before: Record<string, unknown> = inputOf(draftOf(stored));
  return Object.fromEntries(
    Object.entries(inputOf(draft)).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key])),
  );
}
