import type { DatasetQuestion } from "../../domain/dataset.js";
import { questionContent, type AcceptedAnswer, type Option, type QuestionContent } from "../../domain/question.js";
import { splitTags } from "../difficulty-tags.js";
import { addressPath } from "../html/images.js";
import type { RichText } from "../html/rich-text.js";
import { limited, rounded, type QuestionFile } from "../question-file.js";
import { shorten } from "../tally.js";
import { extractGaps } from "./cloze.js";
import { moodleText, type MoodleText } from "./text.js";

/** A question as Moodle holds it. Backups, Moodle XML and GIFT are three spellings of this. */
export interface MoodleQuestion {
  /** The name of Moodle's plugin: "multichoice", "match", "multianswer". */
  type: string;
  name: string;
  stem: MoodleText;
  generalFeedback?: MoodleText;
  graderInformation?: MoodleText;
  mark?: number;
  single?: boolean;
  caseSensitive?: boolean;
  /** For true/false, "true" comes first. */
  answers: MoodleAnswer[];
  matches?: { prompt: MoodleText; match: string }[];
  tags: string[];
  /** The path of categories, outermost first. */
  category: string[];
}

export interface MoodleAnswer {
  text: MoodleText;
  fraction: number;
  feedback?: MoodleText;
  tolerance?: number;
  /** In a missing-words question, the answers of one group share a menu. */
  group?: string;
}

const ATTACHED = "@@PLUGINFILE@@";

type Render = (text: MoodleText | undefined) => RichText;

export function readMoodleQuestion(
  question: MoodleQuestion,
  file: QuestionFile,
): Pick<DatasetQuestion, "id" | "content" | "known"> {
  const subject = question.name || question.stem.source;
  let owner: MoodleText;
  const media = file.media(subject, (source) =>
    source.startsWith(ATTACHED) ? (owner.file?.(addressPath(source.slice(ATTACHED.length))) ?? null) : null,
  );
  const render: Render = (text) => {
    if (!text?.source) return { text: "", html: null };
    owner = text;
    return moodleText(text, media);
  };
  const fields = typeFields(question, render);
  if (fields.type === "OTHER") file.note("OTHER_TYPE", subject);
  const stem = fields.text === undefined ? render(question.stem) : { text: fields.text, html: null };
  const explanation = render(question.generalFeedback);
  const chapterTag = question.tags.find((tag) => tag.startsWith(CHAPTER_TAG));
  const { keywords, known } = splitTags(question.tags.filter((tag) => tag !== chapterTag));
  const content = questionContent({
    name: question.name || shorten(stem.text),
    text: stem.text,
    html: stem.html,
    explanation: explanation.text || null,
    referenceAnswers: referenceAnswers(question.graderInformation, render),
    keywords,
    chapter: chapterTag?.slice(CHAPTER_TAG.length) ?? chapterOf(question.category),
    maxScore: question.mark !== undefined && question.mark > 0 ? question.mark : 1,
  });
  Object.assign(content, fields);
  if (explanation.html) content.explanationHtml = explanation.html;
  return { id: content.name, content, known };
}

/** "$course$/top/Unit 1/Pool", where "//" stands for a slash inside a name. */
export function categoryPath(text: string): string[] {
  const names = text.trim().match(/(?:[^/]|\/\/)+/g) ?? [];
  return names.map((name) => name.replaceAll("//", "/").trim()).filter((name) => !/^\$\w+\$$/.test(name));
}

export const CHAPTER_SEPARATOR = " / ";
export const CHAPTER_TAG = "itemwise-chapter: ";

function chapterOf(category: string[]): string | null {
  return (category[0] === "top" ? category.slice(1) : category).join(CHAPTER_SEPARATOR) || null;
}

/** A horizontal rule parts one reference answer from the next. */
function referenceAnswers(information: MoodleText | undefined, render: Render): string[] {
  if (information === undefined) return [];
  return information.source
    .split(/<hr\s*\/?>/i)
    .map((source) => render({ ...information, source }).text)
    .filter((text) => text !== "");
}

function typeFields(question: MoodleQuestion, render: Render): Partial<QuestionContent> {
  const answers = limited(question.answers);
  const withFeedback = <Entry extends { feedback?: string }>(entry: Entry, answer: MoodleAnswer): Entry => {
    const feedback = render(answer.feedback).text;
    if (feedback !== "") entry.feedback = feedback;
    return entry;
  };
  const options = (
    single: boolean,
    label = (answer: MoodleAnswer, _index: number) => render(answer.text),
  ): Option[] => {
    const best = answers.reduce((most, answer) => Math.max(most, answer.fraction), 0);
    return answers.map((answer, index) => {
      const { text, html } = label(answer, index);
      const correct = answer.fraction > 0 && (!single || answer.fraction === best);
      return withFeedback<Option>({ text, html, correct, credit: answer.fraction }, answer);
    });
  };
  const key = (numeric: boolean): AcceptedAnswer[] =>
    answers.map((answer) =>
      withFeedback<AcceptedAnswer>(
        {
          text: answer.text.source.trim(),
          credit: answer.fraction,
          tolerance: numeric ? (answer.tolerance ?? 0) : null,
        },
        answer,
      ),
    );

  switch (question.type) {
    case "multichoice": {
      const single = question.single ?? true;
      return { type: single ? "SINGLE_CHOICE" : "MULTIPLE_CHOICE", options: options(single) };
    }
    // Two widespread plugins, which give each right option the fraction 1.
    case "multichoiceset":
    case "oumultiresponse": {
      const share = rounded(1 / (answers.filter((answer) => answer.fraction > 0).length || 1), 7);
      const shared = options(false).map((option) => ({ ...option, credit: option.correct ? share : 0 }));
      return { type: "MULTIPLE_CHOICE", options: shared };
    }
    case "truefalse":
      // A backup has these in the author's language and an export in English, yet they are one question.
      return {
        type: "TRUE_FALSE",
        options: options(true, (_, index) => ({ text: index ? "False" : "True", html: null })),
      };
    case "shortanswer":
      return { type: "SHORT_ANSWER", acceptedAnswers: key(false), caseSensitive: question.caseSensitive ?? false };
    case "numerical":
      return { type: "NUMERIC", acceptedAnswers: key(true) };
    case "essay":
      return { type: "ESSAY" };
    case "match": {
      const pairs = (question.matches ?? []).map(({ prompt, match }) => {
        const { text, html } = render(prompt);
        return { prompt: text || null, ...(html && { promptHtml: html }), match };
      });
      return { type: "MATCHING", pairs };
    }
    case "multianswer": {
      const { stem, gaps } = extractGaps(question.stem.source);
      const maxScore = gaps.reduce((sum, gap) => sum + gap.weight, 0) || 1;
      return { type: "CLOZE", ...render({ ...question.stem, source: stem }), gaps, maxScore };
    }
    case "gapselect":
    case "ddwtos":
      return missingWords(question, render);
    default:
      return { type: "OTHER" };
  }
}

/** In these, `[[n]]` is a gap whose right answer is the nth. */
function missingWords({ stem, answers }: MoodleQuestion, render: Render): Partial<QuestionContent> {
  limited(stem.source.match(/\[\[\d+\]\]/g) ?? []);
  const words = answers.map((answer) => ({ group: answer.group, text: render(answer.text).text }));
  const gaps: QuestionContent["gaps"] = [];
  const source = stem.source.replace(/\[\[(\d+)\]\]/g, (_, number: string) => {
    const right = words[Number(number) - 1];
    const menu = words
      .filter((word) => word.group === right?.group)
      .map((word) => ({ text: word.text, credit: word === right ? 1 : 0, tolerance: null }));
    return `[[${gaps.push({ kind: "SINGLE_CHOICE", weight: 1, caseSensitive: false, answers: menu })}]]`;
  });
  return { type: "CLOZE", ...render({ ...stem, source }), gaps };
}
