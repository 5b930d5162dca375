import { Clock } from "lucide-react";
import { useEffect, useState } from "react";
import { graphql, request, useTask } from "../api";
import { Button, Card, ErrorNote, Note } from "../components";
import { texts } from "../i18n";
import { words } from "../i18n/words";
import type { Attempt } from "./my-activity";
import { StudentQuestion } from "./student-question";
import { useAutosave } from "./use-autosave";

const t = texts({
  saved: ["All answers are saved.", "Alle Antworten sind gespeichert."],
  saving: ["Saving…", "Wird gespeichert …"],
  unsaved: [
    "Not saved yet. Keep this page open: it keeps trying.",
    "Noch nicht gespeichert. Lassen Sie die Seite offen, sie versucht es weiter.",
  ],
  timeUp: ["Time is up. Submitting…", "Die Zeit ist um. Wird abgegeben …"],
  timeLeft: ["Time left", "Verbleibende Zeit"],
  lastMinute: ["Less than a minute is left.", "Es bleibt weniger als eine Minute."],
  submit: ["Submit", "Abgeben"],
  confirm: ["Yes, submit", "Ja, abgeben"],
  final: ["After this you cannot change your answers.", "Danach können Sie Ihre Antworten nicht mehr ändern."],
  unanswered: [(list: string) => `Not answered: question ${list}.`, (list) => `Nicht beantwortet: Frage ${list}.`],
});

const Submit = graphql(`
  mutation AttemptSubmit($attemptId: ID!) {
    attemptSubmit(input: { attemptId: $attemptId }) {
      userErrors {
        code
        message
      }
    }
  }
`);

/** When a whole class runs out of time at once, nobody's last answer must wait behind the others' submissions. */
const LAST_SAVES_MS = 5000;

export function Answering({ attempt, loadedAt }: { attempt: Attempt; loadedAt: number }) {
  const [{ edits, saved, error, clock }, autosave] = useAutosave(attempt.id);
  const [confirming, setConfirming] = useState(false);
  const submit = useTask(
    async (why: "asked" | "time") => {
      const secondsLeft = await autosave.flush();
      if (why === "time") {
        // The instructor may have granted more time meanwhile.
        if (secondsLeft === null || secondsLeft >= 1) return;
        await new Promise((resolve) => setTimeout(resolve, LAST_SAVES_MS));
      }
      await request(Submit, { attemptId: attempt.id });
    },
    (_, why) => why === "asked" && document.querySelector("h1")?.focus(),
  );
  const timeUp = submit.isPending && submit.variables === "time";
  const questions = attempt.questions.map((question) => {
    const edit = edits[question.position];
    return edit ? { ...question, chosen: edit.chosen, answer: edit.text } : question;
  });
  const unanswered = questions.filter(({ chosen, answer }) => chosen.length === 0 && !answer.trim());
  const { secondsLeft, at } = clock && clock.at > loadedAt ? clock : { secondsLeft: attempt.secondsLeft, at: loadedAt };
  return (
    <>
      <div className="answering-bar row between">
        {error ? (
          <strong role="alert">{t.unsaved}</strong>
        ) : (
          <span className="muted">{timeUp ? t.timeUp : saved ? t.saved : t.saving}</span>
        )}
        {secondsLeft != null && <Countdown endsAt={at + secondsLeft * 1000} onEnd={submit.mutate} />}
      </div>
      {questions.map((question) => (
        <Card key={question.position}>
          <StudentQuestion
            question={question}
            onChange={timeUp ? undefined : (answer) => autosave.edit(question.position, answer)}
          />
        </Card>
      ))}
      <ErrorNote error={submit.error} />
      {/* No dialog: in a frame as tall as the page, it would open far from this button. */}
      <div role="status">
        {confirming && (
          <Note tone={unanswered.length > 0 ? "warn" : "plain"}>
            {unanswered.length > 0 && t.unanswered(unanswered.map(({ position }) => position + 1).join(", "))} {t.final}
          </Note>
        )}
      </div>
      <div className="row">
        <Button
          kind="primary"
          busy={submit.isPending}
          onClick={({ detail }) => detail < 2 && (confirming ? submit.mutate("asked") : setConfirming(true))}
        >
          {confirming ? t.confirm : t.submit}
        </Button>
        {confirming && <Button onClick={() => setConfirming(false)}>{words.cancel}</Button>}
      </div>
    </>
  );
}

/** Counts down from the server's figure, so that a wrong clock on the student's device does not matter. */
function Countdown({ endsAt, onEnd }: { endsAt: number; onEnd(why: "time"): void }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const ticking = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(ticking);
  }, []);
  const left = Math.max(0, Math.ceil((endsAt - now) / 1000));
  const over = left === 0;
  useEffect(() => void (over && onEnd("time")), [over, onEnd]);
  if (left > 86_400) return null;
  return (
    <span>
      <strong role="timer" aria-label={t.timeLeft}>
        <Clock /> {new Date(left * 1000).toISOString().slice(left < 3600 ? 14 : 11, 19)}
      </strong>
      <span className="unseen" role="status">
        {left < 60 && t.lastMinute}
      </span>
    </span>
  );
}
