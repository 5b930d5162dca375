import { Dices } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { useDraft } from "../../api/drafts";
import { Badge, Button, Checkbox, Field, Form, Note } from "../../components";
import { RichText } from "../../components/rich-text";
import type { MarkingSubmitInput } from "../../generated/graphql";
import { count, number, texts } from "../../i18n";
import { words } from "../../i18n/words";
import type { Task } from "./operations";
import { Answer, Reasons } from "./reasons";

const t = texts({
  label: ["The answer to mark", "Die zu bewertende Antwort"],
  answer: ["A student's answer", "Eine Antwort"],
  copies: [
    (n: number) => `+ ${count(n, "identical answer", "identical answers")}`,
    (n) => `+ ${count(n, "gleiche Antwort", "gleiche Antworten")}`,
  ],
  spotCheck: ["Spot check", "Stichprobe"],
  spotCheckWhy: [
    "Drawn at random, with the suggestion hidden, to measure how often Itemwise agrees with you.",
    "Zufällig gezogen und ohne Vorschlag, um zu messen, wie oft Itemwise mit Ihnen übereinstimmt.",
  ],
  reference: ["Model answer", "Musterantwort"],
  alike: ["Give the same mark to these like answers", "Diese ähnlichen Antworten genauso bewerten"],
  feedback: ["Comment for the student", "Kommentar für die Studierenden"],
  give: [(marks: string) => `Give ${marks}`, (marks) => `${marks} vergeben`],
  other: ["Other mark", "Andere Punktzahl"],
  submit: ["Give", "Vergeben"],
  skip: ["Skip", "Überspringen"],
  keys: ["Keys:", "Tasten:"],
  mark: ["mark", "bewerten"],
  accept: ["take the suggestion", "Vorschlag übernehmen"],
  comment: ["comment", "kommentieren"],
  group: ["tick the like answers", "ähnliche ankreuzen"],
  skipKey: ["skip", "überspringen"],
});

interface TaskCardProps {
  task: Task;
  names: boolean;
  busy: boolean;
  comments: { text: string }[];
  onSubmit(input: MarkingSubmitInput): void;
  onSkip(): void;
  onUndo?(): void;
}

/** Whole marks where one digit can name each, and otherwise none, half and all. */
function usualScores(maxScore: number): number[] {
  if (maxScore === 1 || !Number.isInteger(maxScore) || maxScore > 9) return [0, maxScore / 2, maxScore];
  return Array.from({ length: maxScore + 1 }, (_, score) => score);
}

export function TaskCard({ task, names, busy, comments, onSubmit, onSkip, onUndo }: TaskCardProps) {
  const { response, suggestion, alike } = task;
  const { maxScore, version, attempt } = response;
  const card = useRef<HTMLElement>(null);
  const commentField = useRef<HTMLTextAreaElement>(null);
  const [feedback, setFeedback] = useDraft(`feedback:${response.id}`, "");
  const [alikeIds, setAlikeIds] = useState<string[]>([]);
  const [other, setOther] = useState("");
  useEffect(() => {
    // The last answer's card took the focus with it. If the focus is in some other control, it stays there.
    if (document.activeElement?.matches("body, h1")) card.current?.focus({ preventScroll: true });
  }, []);
  const give = (score: number): void =>
    onSubmit({ taskId: task.taskId, score, feedback: feedback.trim() || null, alikeIds });

  // The keys work only while the focus is in this card, so that they never clash with a screen reader's or dictation.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if ((event.target as Element).matches("textarea, input[type=number]")) {
      if (event.key === "Escape") card.current?.focus();
      return;
    }
    const actions: Record<string, (() => void) | undefined> = {
      s: onSkip,
      u: onUndo,
      c: () => commentField.current?.focus(),
      a: () => setAlikeIds(alikeIds.length === alike.length ? [] : alike.map(({ id }) => id)),
      enter: suggestion && event.target === card.current ? () => give(suggestion.score) : undefined,
    };
    // Where a mark can have two digits, the first of them must not be taken for the mark.
    const digit = /^\d$/.test(event.key) && Number(event.key) <= maxScore && maxScore < 10;
    const action = digit ? () => give(Number(event.key)) : actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <section ref={card} className="card task" tabIndex={0} aria-label={t.label} aria-busy={busy} onKeyDown={onKeyDown}>
      <RichText className="task-question" text={version.text} html={version.html} language={version.language} />
      <div className="answer stack tight">
        <p className="row muted small">
          <strong>{names ? (attempt.student.name ?? attempt.student.sourceId ?? words.unnamed) : t.answer}</strong>
          {task.copyCount > 0 && <Badge tone="accent">{t.copies(task.copyCount)}</Badge>}
          {task.kind === "SPOT_CHECK" && (
            <Badge tone="accent">
              <Dices /> {t.spotCheck}
            </Badge>
          )}
        </p>
        <Answer text={response.text ?? ""} parts={suggestion?.parts ?? []} question={version.text} />
      </div>
      {suggestion && <Reasons suggestion={suggestion} maxScore={maxScore} />}
      {!suggestion?.parts.length && version.referenceAnswers.length > 0 && (
        <div className="stack tight">
          <strong className="small">{t.reference}</strong>
          {version.referenceAnswers.map((answer, at) => (
            <RichText key={at} className="quote" text={answer} language={version.language} />
          ))}
        </div>
      )}
      {task.kind === "SPOT_CHECK" && <Note>{t.spotCheckWhy}</Note>}
      {alike.length > 0 && (
        <fieldset className="stack tight">
          <legend>{t.alike}</legend>
          {Array.from(
            Map.groupBy(alike, ({ text }) => text),
            ([text, same]) => {
              const ids = same.map(({ id }) => id);
              return (
                <Checkbox
                  key={ids[0]}
                  label={
                    <>
                      {text} {ids.length > 1 && <Badge>× {ids.length}</Badge>}
                    </>
                  }
                  checked={alikeIds.includes(ids[0])}
                  onChange={(on) =>
                    setAlikeIds(on ? [...alikeIds, ...ids] : alikeIds.filter((id) => !ids.includes(id)))
                  }
                />
              );
            },
          )}
        </fieldset>
      )}
      <Field label={t.feedback}>
        <textarea
          ref={commentField}
          className="line"
          rows={1}
          value={feedback}
          onChange={({ target }) => setFeedback(target.value)}
        />
      </Field>
      {comments.length > 0 && (
        <div className="row">
          {comments.slice(0, 5).map(({ text }) => (
            <Button key={text} kind="quiet" onClick={() => setFeedback(text)}>
              {text}
            </Button>
          ))}
        </div>
      )}
      <Form className="row" onSubmit={() => give(Number(other))}>
        {usualScores(maxScore).map((score) => (
          <Button
            key={score}
            className="score"
            kind={score === suggestion?.score ? "primary" : "plain"}
            aria-label={t.give(words.markCount(score))}
            onClick={() => give(score)}
          >
            {number(score)}
          </Button>
        ))}
        <input
          className="other-score"
          type="number"
          required
          min="0"
          max={maxScore}
          step="any"
          aria-label={t.other}
          placeholder={t.other}
          value={other}
          onChange={({ target }) => setOther(target.value)}
        />
        {other && <Button type="submit">{t.submit}</Button>}
        <Button kind="quiet" className="push" onClick={onSkip}>
          {t.skip}
        </Button>
      </Form>
      <ul className="legend keys" aria-label={t.keys}>
        {maxScore < 10 && (
          <li>
            <kbd>0</kbd>–<kbd>{Math.floor(maxScore)}</kbd> {t.mark}
          </li>
        )}
        {suggestion && (
          <li>
            <kbd>Enter</kbd> {t.accept}
          </li>
        )}
        {alike.length > 0 && (
          <li>
            <kbd>A</kbd> {t.group}
          </li>
        )}
        <li>
          <kbd>C</kbd> {t.comment}
        </li>
        <li>
          <kbd>S</kbd> {t.skipKey}
        </li>
      </ul>
    </section>
  );
}
