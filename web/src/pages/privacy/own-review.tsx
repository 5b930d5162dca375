import { useState } from "react";
import { graphql, useAction } from "../../api";
import { Button, Field, FormDialog, Note } from "../../components";
import { texts } from "../../i18n";
import type { Attempt } from "../../lti/my-activity";
import { Remarks } from "../../lti/remarks";

const t = texts({
  suggested: [
    "The mark for this answer was suggested by software and approved by your instructor.",
    "Die Bewertung dieser Antwort hat eine Software vorgeschlagen, und Ihre Lehrkraft hat sie freigegeben.",
  ],
  ask: ["Ask for a review", "Um Überprüfung bitten"],
  what: [
    "A person will look at your answer again. The mark can go up or down. You can ask once.",
    "Ein Mensch sieht sich Ihre Antwort noch einmal an. Die Bewertung kann steigen oder sinken. Sie können einmal darum bitten.",
  ],
  why: ["Your reason (optional)", "Ihre Begründung (freiwillig)"],
  send: ["Send", "Senden"],
  waiting: [
    "You have asked for a review. The reply will appear here.",
    "Sie haben um Überprüfung gebeten. Die Antwort erscheint hier.",
  ],
  asked: ["Your request for a review", "Ihre Bitte um Überprüfung"],
  reply: ["Outcome of the review", "Ergebnis der Überprüfung"],
});

const Ask = graphql(`
  mutation ReviewRequestCreate($input: ReviewRequestCreateInput!) {
    reviewRequestCreate(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

/** Tells a student where a mark came from, and lets them have it looked at again. */
export function OwnReview({ attemptId, question }: { attemptId: string; question: Attempt["questions"][number] }) {
  const { position, markSuggested, canRequestReview, reviewRequest } = question;
  const [message, setMessage] = useState<string | null>(null);
  const ask = useAction(Ask, () => setMessage(null));
  return (
    <>
      {markSuggested && <Note>{t.suggested}</Note>}
      {reviewRequest && (
        <Remarks
          parts={[
            [t.asked, reviewRequest.message ? [reviewRequest.message] : []],
            [t.reply, [reviewRequest.reply ?? t.waiting]],
          ]}
        />
      )}
      {canRequestReview && (
        <div className="row">
          <Button kind={markSuggested ? "plain" : "quiet"} onClick={() => setMessage("")}>
            {t.ask}
          </Button>
        </div>
      )}
      {message !== null && (
        <FormDialog
          title={t.ask}
          submit={t.send}
          action={ask}
          onSubmit={() => ask.mutate({ input: { attemptId, position, message } })}
          onClose={() => setMessage(null)}
        >
          <p>{t.what}</p>
          <Field label={t.why}>
            <textarea maxLength={5000} value={message} onChange={({ target }) => setMessage(target.value)} />
          </Field>
        </FormDialog>
      )}
    </>
  );
}
