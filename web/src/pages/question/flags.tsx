import { KeyRound, TriangleAlert } from "lucide-react";
import { Link } from "react-router";
import { graphql, useAction, useViewer } from "../../api";
import { Button, ErrorNote, Note, ServerText } from "../../components";
import { labelOf, texts } from "../../i18n";
import { flagTitles, withoutTitle, words } from "../../i18n/words";
import { optionLetter } from "./content";
import type { Question } from "./operations";
import { type Remedy, remedyNames } from "./remedies";

const t = texts({
  makeKey: [(letters: string) => `Make ${letters} the key`, (letters) => `${letters} zur Lösung machen`],
  reword: ["Reword it", "Umformulieren"],
  dismiss: ["It is fine", "Ist in Ordnung"],
  dismissed: ["Set aside as no fault:", "Als unbedenklich eingestuft:"],
});

const Dismiss = graphql(`
  mutation FlagDismiss($input: QuestionFlagDismissInput!) {
    questionFlagDismiss(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

export function Flags({ question, onRemedy }: { question: Question; onRemedy(remedy: Remedy): void }) {
  const { can } = useViewer();
  const dismiss = useAction(Dismiss);
  const { id } = question;
  const editor = can("QUESTIONS_WRITE");
  return (
    <>
      {question.flags.map(({ code, reason, remedy, suggestedKey }) => (
        <section key={code} className={`card flag ${code === "MISKEY" ? "bad" : "warn"}`}>
          <div className="stack tight">
            <h2>
              {code === "MISKEY" ? <KeyRound /> : <TriangleAlert />} {labelOf(flagTitles, code)}
            </h2>
            <p>
              <ServerText>{`${withoutTitle(code, reason)} ${remedy}`}</ServerText>
            </p>
          </div>
          {editor && (
            <div className="row">
              {suggestedKey && can("STUDENTS_WRITE") ? (
                <Button kind="primary" onClick={() => onRemedy({ kind: "key", key: suggestedKey })}>
                  {t.makeKey(suggestedKey.map(optionLetter).join(", "))}
                </Button>
              ) : (
                <Link className="button primary" to="edit">
                  {t.reword}
                </Link>
              )}
              {!question.excluded && (
                <Button onClick={() => onRemedy({ kind: "exclude" })}>{remedyNames.exclude}</Button>
              )}
              <Button busy={dismiss.isPending} onClick={() => dismiss.mutate({ input: { id, code, dismissed: true } })}>
                {t.dismiss}
              </Button>
            </div>
          )}
        </section>
      ))}
      {question.dismissedFlags.map(({ code }) => (
        <Note
          key={code}
          action={
            editor && (
              <Button kind="quiet" onClick={() => dismiss.mutate({ input: { id, code, dismissed: false } })}>
                {words.undo}
              </Button>
            )
          }
        >
          {t.dismissed} {labelOf(flagTitles, code)}
        </Note>
      ))}
      <ErrorNote error={dismiss.error} />
    </>
  );
}
