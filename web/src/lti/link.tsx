import { useState } from "react";
import { useParams } from "react-router";
import { graphql, request, useData, useTask } from "../api";
import { useCourse } from "../app/course";
import { Button, Card, Checkbox, ErrorNote, Field, Form, Page, Segments, Table } from "../components";
import { texts } from "../i18n";
import { words } from "../i18n/words";
import { LimitFields, type Limits } from "./limits";
import { type Picked, QuestionPicker } from "./question-picker";
import { activityWords } from "./words";
import "./lti.css";

const t = texts({
  lead: [
    "Students answer it in your course, and their marks go to its gradebook.",
    "Studierende bearbeiten sie in Ihrem Kurs, und die Punkte gehen in dessen Bewertungen.",
  ],
  fresh: ["A new one", "Eine neue"],
  existing: ["One that exists", "Eine vorhandene"],
  questions: ["Questions", "Fragen"],
  order: [
    "Students see them in the order in which you tick them.",
    "Studierende sehen sie in der Reihenfolge, in der Sie sie auswählen.",
  ],
  add: ["Add to the course", "Zum Kurs hinzufügen"],
});

const Existing = graphql(`
  query LinkableActivities($id: ID!) {
    course(id: $id) {
      activities(first: 500) {
        nodes {
          id
          name
          questionCount
        }
      }
    }
  }
`);
const Create = graphql(`
  mutation ActivityCreate($input: ActivityCreateInput!) {
    activityCreate(input: $input) {
      activity {
        id
      }
      userErrors {
        code
        message
      }
    }
  }
`);
const DeepLink = graphql(`
  mutation DeepLinkCreate($ticket: String!, $activityId: ID) {
    deepLinkCreate(input: { ticket: $ticket, activityId: $activityId }) {
      returnUrl
      jwt
      userErrors {
        code
        message
      }
    }
  }
`);

/** Leaves this page for the LMS's. */
async function returnToLms(ticket: string, activityId: string | null): Promise<void> {
  const { returnUrl, jwt } = (await request(DeepLink, { ticket, activityId })).deepLinkCreate;
  const form = Object.assign(document.createElement("form"), { method: "post", action: returnUrl! });
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "JWT", value: jwt }));
  document.body.appendChild(form).submit();
}

export default function LinkPage() {
  const ticket = useParams().ticket!;
  const { id } = useCourse();
  const [mode, setMode] = useState("fresh");
  const existing = useData(Existing, { id }).data?.course?.activities.nodes ?? [];
  const link = useTask((activityId: string | null) => returnToLms(ticket, activityId));
  return (
    <Page
      title={activityWords.add}
      lead={t.lead}
      actions={<Button onClick={() => link.mutate(null)}>{words.cancel}</Button>}
    >
      <ErrorNote error={link.error} />
      {existing.length > 0 && (
        <Segments
          label={activityWords.add}
          value={mode}
          onChange={setMode}
          options={{ fresh: t.fresh, existing: t.existing }}
        />
      )}
      {mode === "fresh" ? (
        <NewActivity ticket={ticket} />
      ) : (
        <Card>
          <Table
            label={activityWords.activities}
            rows={existing}
            columns={[
              { head: words.name, cell: ({ name }) => <strong>{name}</strong> },
              { head: t.questions, kind: "number", cell: ({ questionCount }) => questionCount },
              {
                head: words.actions,
                kind: "action",
                cell: (activity) => (
                  <Button busy={link.isPending} onClick={() => link.mutate(activity.id)}>
                    {t.add}
                  </Button>
                ),
              },
            ]}
          />
        </Card>
      )}
    </Page>
  );
}

function NewActivity({ ticket }: { ticket: string }) {
  const { id: courseId } = useCourse();
  const [name, setName] = useState("");
  const [picked, setPicked] = useState<Picked[]>([]);
  const [limits, setLimits] = useState<Limits>({ attemptLimit: 1 });
  const [shuffleOptions, setShuffle] = useState(true);
  const create = useTask(async () => {
    const input = { courseId, name, questionIds: picked.map(({ id }) => id), shuffleOptions, ...limits };
    await returnToLms(ticket, (await request(Create, { input })).activityCreate.activity!.id);
  });
  const total = picked.reduce((sum, { maxScore }) => sum + maxScore, 0);
  return (
    <>
      <Card title={t.questions} lead={t.order}>
        <QuestionPicker picked={picked} onChange={setPicked} />
      </Card>
      <Card title={activityWords.settings} lead={activityWords.emptyIsNone}>
        <Form onSubmit={() => create.mutate()}>
          <Field label={words.name}>
            <input required value={name} onChange={(event) => setName(event.target.value)} />
          </Field>
          <LimitFields value={limits} onChange={setLimits} />
          <Checkbox label={activityWords.shuffle} checked={shuffleOptions} onChange={setShuffle} />
          <ErrorNote error={create.error} />
          <div className="row between">
            <span role="status">
              {words.questionCount(picked.length)}, {words.markCount(total)}
            </span>
            <Button type="submit" kind="primary" busy={create.isPending || create.isSuccess}>
              {t.add}
            </Button>
          </div>
        </Form>
      </Card>
    </>
  );
}
