import { useEffect } from "react";
import { Link, useParams } from "react-router";
import { graphql, refresh, useAction, useData } from "../api";
import { Button, Card, ErrorNote, Facts, Loaded, More, Note, NotFound, Page } from "../components";
import type { MyActivityQuery } from "../generated/graphql";
import { dateTime, texts } from "../i18n";
import { words } from "../i18n/words";
import { OwnReview } from "../pages/privacy/own-review";
import { privacyWords } from "../pages/privacy/words";
import { Answering } from "./answering";
import { limitRows } from "./limits";
import { StudentQuestion } from "./student-question";
import { activityWords, availabilities } from "./words";
import "./lti.css";

const t = texts({
  start: ["Begin", "Beginnen"],
  again: ["Begin another attempt", "Neuen Versuch beginnen"],
  timed: [
    "The clock starts when you begin, and runs on if you leave the page.",
    "Die Zeit läuft ab dem Beginn, auch wenn Sie die Seite verlassen.",
  ],
  handedIn: ["Your answers have been submitted.", "Ihre Antworten sind abgegeben."],
  answers: ["Your answers", "Ihre Antworten"],
});

const MyActivity = graphql(`
  query MyActivity($id: ID!) {
    myActivity(id: $id) {
      id
      name
      questionCount
      maxScore
      availability
      opensAt
      closesAt
      timeLimitMinutes
      attemptLimit
      attempts {
        id
        number
        secondsLeft
        submittedAt
        receipt
        score
        maxScore
        questions {
          position
          type
          text
          html
          maxScore
          options {
            text
            html
          }
          chosen
          answer
          markSuggested
          canRequestReview
          reviewRequest {
            message
            reply
          }
          review {
            score
            feedback
            correctOptions
            rightAnswers
            explanation
          }
        }
      }
    }
  }
`);
const Start = graphql(`
  mutation AttemptStart($activityId: ID!) {
    attemptStart(input: { activityId: $activityId }) {
      userErrors {
        code
        message
      }
    }
  }
`);

type Activity = NonNullable<MyActivityQuery["myActivity"]>;
export type Attempt = Activity["attempts"][number];

/** The server's clock may be a little behind this one. */
function isDue({ myActivity }: MyActivityQuery): boolean {
  return myActivity?.availability === "NOT_OPEN" && Date.parse(myActivity.opensAt!) <= Date.now();
}

export default function MyActivityPage() {
  const query = useData(MyActivity, { id: useParams().activityId! }, { pollWhile: isDue });
  return (
    <Loaded query={query}>
      {({ myActivity: activity }) => {
        if (!activity) return <NotFound />;
        const current = activity.attempts.find(({ submittedAt }) => !submittedAt);
        return (
          <Page
            title={activity.name}
            lead={`${words.questionCount(activity.questionCount)}, ${words.markCount(activity.maxScore)}`}
            narrow
          >
            {current ? (
              <Answering key={current.id} attempt={current} loadedAt={query.dataUpdatedAt} />
            ) : (
              <Overview activity={activity} />
            )}
          </Page>
        );
      }}
    </Loaded>
  );
}

function Overview({ activity }: { activity: Activity }) {
  const { id: activityId, availability, attempts, timeLimitMinutes } = activity;
  const start = useAction(Start);
  // Whoever is waiting for it to open need not launch it again.
  const opensAt = availability === "NOT_OPEN" && activity.opensAt;
  useEffect(() => {
    if (!opensAt) return;
    const timer = setTimeout(refresh, Math.min(Date.parse(opensAt) - Date.now() + 100, 86_400_000));
    return () => clearTimeout(timer);
  }, [opensAt]);
  return (
    <>
      {attempts.length > 0 && (
        <div role="status">
          <Note tone="good">{t.handedIn}</Note>
        </div>
      )}
      {attempts.toReversed().map((attempt) => (
        <Submitted key={attempt.id} attempt={attempt} released={availability === "RELEASED"} />
      ))}
      <Card>
        <Facts rows={limitRows(activity)} />
        {availability !== "OPEN" ? (
          <p>{availabilities[availability]}</p>
        ) : (
          <>
            {timeLimitMinutes && <p>{t.timed}</p>}
            <ErrorNote error={start.error} />
            <div className="row">
              <Button kind="primary" busy={start.isPending} onClick={() => start.mutate({ activityId })}>
                {attempts.length > 0 ? t.again : t.start}
              </Button>
            </div>
          </>
        )}
      </Card>
      <Link to="/my/privacy">{privacyWords.stored}</Link>
    </>
  );
}

function Submitted({ attempt, released }: { attempt: Attempt; released: boolean }) {
  const { number, submittedAt, receipt, score, maxScore } = attempt;
  // A suggested mark, or the reply about one, must not lie hidden.
  const open = released || attempt.questions.some(({ markSuggested, reviewRequest }) => markSuggested || reviewRequest);
  const questions = attempt.questions.map((question) => (
    <StudentQuestion key={question.position} question={question}>
      <OwnReview attemptId={attempt.id} question={question} />
    </StudentQuestion>
  ));
  return (
    <Card title={activityWords.attempt(number)}>
      <Facts
        rows={[
          [activityWords.submitted, dateTime(submittedAt!)],
          [activityWords.receipt, <code key={0}>{receipt}</code>],
          [words.marks, score == null ? activityWords.awaiting : activityWords.outOf(score, maxScore)],
        ]}
      />
      {open ? questions : <More label={t.answers}>{questions}</More>}
    </Card>
  );
}
