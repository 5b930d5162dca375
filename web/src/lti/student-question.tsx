import { type ReactNode, useId } from "react";
import { Badge, Button } from "../components";
import { RichText } from "../components/rich-text";
import { texts } from "../i18n";
import { words } from "../i18n/words";
import type { Attempt } from "./my-activity";
import { Remarks } from "./remarks";
import type { Answer } from "./use-autosave";
import { activityWords } from "./words";

const t = texts({
  answer: ["Your answer", "Ihre Antwort"],
  several: ["Tick all that apply.", "Wählen Sie alles Zutreffende."],
  clear: ["Clear my choice", "Auswahl aufheben"],
  numeric: [
    "A number such as 1250.5, with no unit and no thousands separator.",
    "Eine Zahl wie 1250,5, ohne Einheit und ohne Tausenderpunkt.",
  ],
  notANumber: ["This is not a number.", "Das ist keine Zahl."],
  right: ["Right", "Richtig"],
  feedback: ["Feedback", "Rückmeldung"],
  explanation: ["Explanation", "Erklärung"],
});

const NUMBER = /^\s*([+\-−]?(\p{Nd}+([.,٫]\p{Nd}*)?|[.,]\p{Nd}+)(e[+-]?\d+)?)?\s*$/iu;

interface Props {
  question: Attempt["questions"][number];
  /** Without it, the answer is only shown. */
  onChange?(answer: Answer): void;
}

export function StudentQuestion({ question, onChange, children }: Props & { children?: ReactNode }) {
  const { position, text, html, maxScore, options, review } = question;
  const id = useId();
  const marks = review
    ? review.score == null
      ? activityWords.awaiting
      : activityWords.outOf(review.score, maxScore)
    : words.markCount(maxScore);
  const Heading = onChange ? "h2" : "h3";
  return (
    <div
      className="student-question stack"
      role="group"
      aria-labelledby={`${id}-title`}
      aria-describedby={`${id}-stem`}
    >
      <div className="row between">
        <Heading id={`${id}-title`}>{activityWords.question(position + 1)}</Heading>
        <Badge tone={review?.score === maxScore ? "good" : "plain"}>{marks}</Badge>
      </div>
      <div id={`${id}-stem`}>
        <RichText text={text} html={html} />
      </div>
      {options.length > 0 ? (
        <Options question={question} onChange={onChange} />
      ) : (
        <Typed question={question} onChange={onChange} />
      )}
      {review && (
        <Remarks
          parts={[
            [activityWords.rightAnswer, review.rightAnswers],
            [t.feedback, review.feedback],
            [t.explanation, review.explanation ? [review.explanation] : []],
          ]}
        />
      )}
      {children}
    </div>
  );
}

function Options({ question: { type, options, chosen, review }, onChange }: Props) {
  const name = useId();
  const several = type === "MULTIPLE_CHOICE";
  const choose = (place: number, checked: boolean): void => {
    const others = several ? chosen.filter((each) => each !== place) : [];
    onChange?.({ chosen: checked ? [...others, place] : others, text: "" });
  };
  return (
    <div className="stack tight">
      {several && onChange && <p className="muted small">{t.several}</p>}
      {options.map(({ text, html }, place) => (
        <label key={place} className="check answer-option">
          <input
            type={several ? "checkbox" : "radio"}
            name={name}
            disabled={!onChange}
            checked={chosen.includes(place)}
            onChange={(event) => choose(place, event.target.checked)}
          />
          <RichText text={text} html={html} />
          {review?.correctOptions.includes(place) && <Badge tone="good">{t.right}</Badge>}
        </label>
      ))}
      {!several && onChange && (
        <div className="row">
          <Button kind="quiet" busy={chosen.length === 0} onClick={() => onChange({ chosen: [], text: "" })}>
            {t.clear}
          </Button>
        </div>
      )}
    </div>
  );
}

function Typed({ question: { type, answer }, onChange }: Props) {
  const hint = useId();
  if (!onChange) return <p className={answer ? "given-answer" : "muted"}>{answer || activityWords.blank}</p>;
  const field = {
    "aria-label": t.answer,
    value: answer,
    maxLength: 50_000,
    autoComplete: "off",
    onChange: ({ target }: { target: { value: string } }) => onChange({ chosen: [], text: target.value }),
  };
  if (type !== "NUMERIC") return <textarea className={type === "ESSAY" ? "essay" : undefined} {...field} />;
  const invalid = !NUMBER.test(answer);
  return (
    <div className="stack tight">
      <input aria-describedby={hint} aria-invalid={invalid} {...field} />
      <p id={hint} className="muted small">
        {invalid && <strong>{t.notANumber} </strong>}
        {t.numeric}
      </p>
    </div>
  );
}
