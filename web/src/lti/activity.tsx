import { useState } from "react";
import { Link, useParams } from "react-router";
import { graphql, useAction, useData, useViewer } from "../api";
import { useCourse } from "../app/course";
import {
  Button,
  Card,
  Checkbox,
  ErrorNote,
  Facts,
  Field,
  Form,
  FormDialog,
  Loaded,
  NotFound,
  Page,
  toast,
} from "../components";
import type { ActivityPageQuery } from "../generated/graphql";
import { texts } from "../i18n";
import { words } from "../i18n/words";
import { ActivityState } from "./activities";
import { LimitFields, limitRows, limitsOf } from "./limits";
import { Participants } from "./participants";
import { activityWords } from "./words";
import "./lti.css";

const t = texts({
  difficulty: ["Questions and difficulty", "Fragen und Schwierigkeit"],
  release: ["Release the answers", "Lösungen freigeben"],
  releaseWhat: [
    "Everyone who has submitted then sees the right answers, their marks for each question and your comments, and can make no more attempts.",
    "Wer abgegeben hat, sieht dann die Lösungen, die Punkte je Frage und Ihre Kommentare und kann keinen weiteren Versuch beginnen.",
  ],
  stillOpen: [
    "The activity has not closed, so others can still answer it.",
    "Die Aktivität ist noch nicht geschlossen, andere können sie also noch bearbeiten.",
  ],
  withhold: ["Hide the answers again", "Lösungen wieder verbergen"],
});

const ActivityPage = graphql(`
  query ActivityPage($id: ID!) {
    activity(id: $id) {
      id
      name
      questionCount
      maxScore
      opensAt
      closesAt
      timeLimitMinutes
      attemptLimit
      shuffleOptions
      released
      quiz {
        id
      }
    }
  }
`);
const Update = graphql(`
  mutation ActivityUpdate($input: ActivityUpdateInput!) {
    activityUpdate(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

type Activity = NonNullable<ActivityPageQuery["activity"]>;

export default function ActivityDetails() {
  const { path } = useCourse();
  const { can } = useViewer();
  return (
    <Loaded query={useData(ActivityPage, { id: useParams().activityId! })}>
      {({ activity }) =>
        !activity ? (
          <NotFound />
        ) : (
          <Page
            title={activity.name}
            back={{ to: `${path}/activities`, label: activityWords.activities }}
            lead={
              <span className="row">
                {words.questionCount(activity.questionCount)}, {words.markCount(activity.maxScore)}{" "}
                <ActivityState {...activity} />
              </span>
            }
            actions={
              <>
                <Link className="button" to={`${path}/questions?quiz=${activity.quiz.id}`}>
                  {t.difficulty}
                </Link>
                {can("COURSE_MANAGE") && <Release activity={activity} />}
              </>
            }
          >
            {can("STUDENTS_READ") && <Participants activity={activity} />}
            <Card title={activityWords.settings} lead={can("QUESTIONS_WRITE") && activityWords.emptyIsNone}>
              {can("QUESTIONS_WRITE") ? <Settings activity={activity} /> : <Facts rows={limitRows(activity)} />}
            </Card>
          </Page>
        )
      }
    </Loaded>
  );
}

function Release({ activity: { id, released, closesAt } }: { activity: Activity }) {
  const [asking, setAsking] = useState(false);
  const update = useAction(Update, () => setAsking(false));
  const toggle = (): void => update.mutate({ input: { id, released: !released } });
  return (
    <>
      <Button kind={released ? "plain" : "primary"} onClick={released ? toggle : () => setAsking(true)}>
        {released ? t.withhold : t.release}
      </Button>
      {!asking && <ErrorNote error={update.error} />}
      {asking && (
        <FormDialog
          title={t.release}
          submit={t.release}
          action={update}
          onSubmit={toggle}
          onClose={() => setAsking(false)}
        >
          <p>{t.releaseWhat}</p>
          {!(closesAt && new Date(closesAt) < new Date()) && (
            <p>
              <strong>{t.stillOpen}</strong>
            </p>
          )}
        </FormDialog>
      )}
    </>
  );
}

function Settings({ activity }: { activity: Activity }) {
  const [name, setName] = useState(activity.name);
  const [limits, setLimits] = useState(limitsOf(activity));
  const [shuffleOptions, setShuffle] = useState(activity.shuffleOptions);
  const update = useAction(Update, () => toast(words.saved));
  return (
    <Form onSubmit={() => update.mutate({ input: { id: activity.id, name, shuffleOptions, ...limits } })}>
      <Field label={words.name}>
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <LimitFields value={limits} onChange={setLimits} />
      <Checkbox label={activityWords.shuffle} checked={shuffleOptions} onChange={setShuffle} />
      <ErrorNote error={update.error} />
      <div className="row">
        <Button type="submit" busy={update.isPending}>
          {words.save}
        </Button>
      </div>
    </Form>
  );
}
