import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../../components";
import type { AcceptedAnswerInput, MatchingPairInput, QuestionType } from "../../generated/graphql";
import { percent, texts } from "../../i18n";
import { words } from "../../i18n/words";
import { optionLetter } from "../question/content";
import { type OptionDraft, plainOption } from "./draft";

const t = texts({
  add: ["Add another", "Weitere hinzufügen"],
  options: ["Options: tick what is right", "Optionen: Richtiges ankreuzen"],
  option: [(letter: string) => `Option ${letter}`, (letter) => `Option ${letter}`],
  right: [(letter: string) => `${letter} is right`, (letter) => `${letter} ist richtig`],
  accepted: ["Accepted answers", "Akzeptierte Antworten"],
  tolerance: ["Tolerance", "Toleranz"],
  pairs: ["Pairs", "Paare"],
  prompt: ["Prompt", "Begriff"],
  match: ["Its match", "Zuordnung"],
  references: [
    "Model answers, which suggested marks rest on",
    "Musterantworten, auf denen Bewertungsvorschläge beruhen",
  ],
});

interface RowsProps<Row> {
  legend: string;
  rows: Row[];
  /** Null where the number of rows is fixed. */
  blank: Row | null;
  onChange(rows: Row[]): void;
  children(row: Row, change: (row: Row) => void, index: number): ReactNode;
}

function Rows<Row>({ legend, rows, blank, onChange, children }: RowsProps<Row>) {
  return (
    <fieldset className="stack tight">
      <legend>{legend}</legend>
      {rows.map((row, at) => (
        <div key={at} className="edit-row">
          {children(row, (changed) => onChange(rows.with(at, changed)), at)}
          {blank !== null && (
            <IconButton label={`${words.remove} ${at + 1}`} onClick={() => onChange(rows.toSpliced(at, 1))}>
              <X />
            </IconButton>
          )}
        </div>
      ))}
      {blank !== null && (
        <div>
          <Button kind="quiet" onClick={() => onChange([...rows, blank])}>
            <Plus /> {t.add}
          </Button>
        </div>
      )}
    </fieldset>
  );
}

export function Options({
  type,
  options,
  onChange,
}: {
  type: QuestionType;
  options: OptionDraft[];
  onChange(options: OptionDraft[]): void;
}) {
  const several = type === "MULTIPLE_CHOICE";
  // A new key makes the old credits wrong, so the server works them out again.
  const tick = (index: number, ticked: boolean): void =>
    onChange(
      options.map((option, at) => ({
        ...option,
        credit: undefined,
        correct: at === index ? ticked : several && option.correct,
      })),
    );
  return (
    <Rows legend={t.options} rows={options} blank={type === "TRUE_FALSE" ? null : plainOption()} onChange={onChange}>
      {(option, change, at) => (
        <>
          <input
            type={several ? "checkbox" : "radio"}
            aria-label={t.right(optionLetter(at))}
            checked={option.correct}
            onChange={({ target }) => tick(at, target.checked)}
          />
          <textarea
            rows={1}
            className={option.isHtml ? "line code" : "line"}
            aria-label={t.option(optionLetter(at))}
            placeholder={t.option(optionLetter(at))}
            value={option.source}
            onChange={({ target }) => change({ ...option, source: target.value })}
          />
        </>
      )}
    </Rows>
  );
}

export function AcceptedAnswers({
  numeric,
  answers,
  onChange,
}: {
  numeric: boolean;
  answers: AcceptedAnswerInput[];
  onChange(answers: AcceptedAnswerInput[]): void;
}) {
  return (
    <Rows legend={t.accepted} rows={answers} blank={{ text: "", credit: 1 }} onChange={onChange}>
      {(answer, change, at) => (
        <>
          <input
            aria-label={`${t.accepted} ${at + 1}`}
            value={answer.text}
            onChange={({ target }) => change({ ...answer, text: target.value })}
          />
          {numeric && (
            <input
              type="number"
              min="0"
              step="any"
              aria-label={`${t.tolerance} ${at + 1}`}
              placeholder={`± ${t.tolerance}`}
              value={answer.tolerance ?? ""}
              onChange={({ target }) =>
                change({ ...answer, tolerance: target.value === "" ? null : Number(target.value) })
              }
            />
          )}
          {answer.credit !== 1 && <span className="muted nowrap">{percent(answer.credit)}</span>}
        </>
      )}
    </Rows>
  );
}

export function Pairs({ pairs, onChange }: { pairs: MatchingPairInput[]; onChange(pairs: MatchingPairInput[]): void }) {
  return (
    <Rows legend={t.pairs} rows={pairs} blank={{ prompt: "", match: "" }} onChange={onChange}>
      {(pair, change, at) => (
        <>
          <input
            aria-label={`${t.prompt} ${at + 1}`}
            placeholder={t.prompt}
            value={pair.prompt ?? ""}
            onChange={({ target }) => change({ ...pair, prompt: target.value })}
          />
          <input
            aria-label={`${t.match} ${at + 1}`}
            placeholder={t.match}
            value={pair.match}
            onChange={({ target }) => change({ ...pair, match: target.value })}
          />
        </>
      )}
    </Rows>
  );
}

export function References({ answers, onChange }: { answers: string[]; onChange(answers: string[]): void }) {
  return (
    <Rows legend={t.references} rows={answers} blank="" onChange={onChange}>
      {(answer, change, at) => (
        <textarea
          aria-label={`${t.references} ${at + 1}`}
          value={answer}
          onChange={({ target }) => change(target.value)}
        />
      )}
    </Rows>
  );
}
