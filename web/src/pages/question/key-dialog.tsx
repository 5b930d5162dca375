import { useState } from "react";
import { graphql, useAction, useData } from "../../api";
import { Button, Checkbox, Dialog, ErrorNote, FormDialog, Note, ServerText, toast } from "../../components";
import { RichText } from "../../components/rich-text";
import { useDebounced } from "../../components/use-debounced";
import type { AcceptedAnswerInput, RegradingPartsFragment } from "../../generated/graphql";
import { count, texts } from "../../i18n";
import { words } from "../../i18n/words";
import { AcceptedAnswers } from "../editor/key-fields";
import { optionLetter } from "./content";
import type { Question } from "./operations";

const t = texts({
  right: ["The right options", "Die richtigen Optionen"],
  submit: ["Save and rescore", "Speichern und neu bewerten"],
  effect: [
    (up: number, down: number) => `${count(up, "mark goes", "marks go")} up, and ${count(down, "goes", "go")} down.`,
    (up, down) => `${count(up, "Bewertung steigt", "Bewertungen steigen")}, ${count(down, "sinkt", "sinken")}.`,
  ],
  kept: [
    (n: number) => `${count(n, "mark stays", "marks stay")}: given by a person, or with no answer on record.`,
    (n) => `${count(n, "Bewertung bleibt", "Bewertungen bleiben")}: von Hand vergeben oder ohne gespeicherte Antwort.`,
  ],
  done: ["The key is corrected", "Die Lösung ist korrigiert"],
});

const Correct = graphql(`
  mutation KeyCorrect($input: QuestionKeyCorrectInput!) {
    questionKeyCorrect(input: $input) {
      changes {
        before
        after
      }
      markedByHand
      unknownAnswers
      regradings {
        ...RegradingParts
      }
      userErrors {
        code
        message
      }
    }
  }
`);

interface KeyDialogProps {
  title: string;
  question: Question;
  suggested?: number[];
  onClose(): void;
}

export function KeyDialog({ title, question, suggested, onClose }: KeyDialogProps) {
  const { id, options, language } = question;
  const [correctOptions, setCorrectOptions] = useState(
    suggested ?? options.flatMap(({ correct }, at) => (correct ? [at] : [])),
  );
  const [answers, setAnswers] = useState<AcceptedAnswerInput[]>(question.acceptedAnswers);
  const key = options.length > 0 ? { correctOptions } : { acceptedAnswers: answers.filter(({ text }) => text.trim()) };
  const correct = useAction(Correct, ({ questionKeyCorrect }) => {
    if (questionKeyCorrect.regradings?.length) return;
    toast(t.done);
    onClose();
  });
  const dryRun = useData(
    Correct,
    { input: { id, ...useDebounced(key), dryRun: true } },
    { keepPrevious: true, enabled: correct.isIdle },
  );

  const regradings = correct.data?.questionKeyCorrect.regradings;
  if (regradings) return <RegradeDialog title={t.done} regradings={regradings} onClose={onClose} />;
  const preview = dryRun.data?.questionKeyCorrect;
  const up = preview?.changes?.filter(({ before, after }) => after > before).length ?? 0;
  const kept = (preview?.markedByHand ?? 0) + (preview?.unknownAnswers ?? 0);
  return (
    <FormDialog
      title={title}
      submit={t.submit}
      action={correct}
      onSubmit={() => correct.mutate({ input: { id, ...key, dryRun: false } })}
      onClose={onClose}
    >
      {options.length === 0 ? (
        <AcceptedAnswers numeric={question.type === "NUMERIC"} answers={answers} onChange={setAnswers} />
      ) : (
        <fieldset className="stack tight">
          <legend>{t.right}</legend>
          {options.map(({ text, html }, at) => (
            <Checkbox
              key={at}
              label={
                <span className="option">
                  <strong>{optionLetter(at)}</strong> <RichText text={text} html={html} language={language} />
                </span>
              }
              checked={correctOptions.includes(at)}
              onChange={(checked) =>
                setCorrectOptions(checked ? [...correctOptions, at] : correctOptions.filter((other) => other !== at))
              }
            />
          ))}
        </fieldset>
      )}
      <div role="status">
        {preview?.changes && (
          <Note tone="accent">
            {t.effect(up, preview.changes.length - up)} {kept > 0 && t.kept(kept)}
          </Note>
        )}
      </div>
      {!correct.error && <ErrorNote error={dryRun.error} />}
    </FormDialog>
  );
}

/** Itemwise cannot change the grades of a quiz taken in the LMS, so this must be read before going on. */
export function RegradeDialog({
  title,
  regradings,
  onClose,
}: {
  title: string;
  regradings: RegradingPartsFragment[];
  onClose(): void;
}) {
  return (
    <Dialog title={title} onClose={onClose}>
      {regradings.map(({ quiz, message, steps }) => (
        <div key={quiz.id} className="stack">
          <Note tone="warn">
            <ServerText>{message}</ServerText>
          </Note>
          <ol className="steps">
            {steps.map((step) => (
              <li key={step}>
                <ServerText>{step}</ServerText>
              </li>
            ))}
          </ol>
        </div>
      ))}
      <div className="row end">
        <Button kind="primary" onClick={onClose}>
          {words.close}
        </Button>
      </div>
    </Dialog>
  );
}
