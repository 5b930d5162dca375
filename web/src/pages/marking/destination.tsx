import { Download } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, request, upload, useData, useTask } from "../../api";
import { download } from "../../api/download";
import { useCourse } from "../../app/course";
import { Button, Card, ErrorNote, Facts, Field, FormDialog, Note, ServerText } from "../../components";
import { texts } from "../../i18n";
import type { Marking } from "./operations";

const t = texts({
  title: ["Where the marks go", "Wohin die Bewertungen gehen"],
  file: ["Gradebook file", "Datei für die Notenliste"],
  download: ["Download", "Herunterladen"],
  outOf: ["The quiz's maximum in the gradebook", "Höchstpunktzahl des Tests in der Notenliste"],
  outOfHint: [
    "Leave it empty for the sum of its questions' marks.",
    "Leer lassen für die Summe der Punkte seiner Fragen.",
  ],
  roster: ["The quiz's Grades or Responses report", "Der Bewertungs- oder Antwortbericht des Tests"],
  rosterHint: [
    "Itemwise stores no email addresses, and the LMS needs them to tell who is who.",
    "Itemwise speichert keine E-Mail-Adressen, das LMS braucht sie aber zur Zuordnung.",
  ],
  nobody: [
    "No file was made, since it would hold no student.",
    "Es wurde keine Datei erstellt, da sie niemanden enthielte.",
  ],
  sent: ["In the LMS's gradebook", "In der Notenliste des LMS"],
  pending: ["On their way", "Unterwegs"],
  waiting: ["Awaiting marks", "Warten auf Bewertung"],
  failed: ["Not delivered", "Nicht zugestellt"],
  details: ["See each student", "Alle Studierenden ansehen"],
});

const Gradebook = graphql(`
  mutation Gradebook($input: GradebookExportInput!) {
    gradebookExport(input: $input) {
      csv
      students
      instructions
      warnings {
        message
      }
      userErrors {
        code
        message
      }
    }
  }
`);
const Passback = graphql(`
  query MarkingPassback($id: ID!) {
    course(id: $id) {
      activities(first: 500) {
        nodes {
          id
          quiz {
            id
          }
          sent: participants(first: 0, statuses: [SENT]) {
            totalCount
          }
          pending: participants(first: 0, statuses: [PENDING]) {
            totalCount
          }
          waiting: participants(first: 0, statuses: [AWAITING_MARKS]) {
            totalCount
          }
          failed: participants(first: 0, statuses: [FAILED, NO_COLUMN, SUPERSEDED]) {
            totalCount
          }
        }
      }
    }
  }
`);

type Marked = Pick<Marking, "quiz" | "destination" | "canApprove">;

export function Destination({ marking }: { marking: Marked }) {
  const [exporting, setExporting] = useState(false);
  const { kind, message } = marking.destination;
  return (
    <Card title={t.title}>
      <p className="muted small">
        <ServerText>{message}</ServerText>
      </p>
      {kind === "PASSBACK" ? (
        <PassbackStatus quizId={marking.quiz.id} />
      ) : (
        marking.canApprove && (
          <Button onClick={() => setExporting(true)}>
            <Download /> {t.file}
          </Button>
        )
      )}
      {exporting && <GradebookDialog marking={marking} onClose={() => setExporting(false)} />}
    </Card>
  );
}

function PassbackStatus({ quizId }: { quizId: string }) {
  const { id, path } = useCourse();
  const query = useData(
    Passback,
    { id },
    {
      pollWhile: ({ course }) =>
        !!course?.activities.nodes.some(({ quiz, pending }) => quiz.id === quizId && pending.totalCount > 0),
    },
  );
  const activity = query.data?.course?.activities.nodes.find(({ quiz }) => quiz.id === quizId);
  if (!activity) return <ErrorNote error={query.error} />;
  return (
    <>
      <Facts
        rows={(["sent", "pending", "waiting", "failed"] as const).map((status) => [
          t[status],
          activity[status].totalCount,
        ])}
      />
      <Link to={`${path}/activities/${activity.id}`}>{t.details}</Link>
    </>
  );
}

function GradebookDialog({ marking: { quiz, destination }, onClose }: { marking: Marked; onClose(): void }) {
  const course = useCourse();
  const [outOf, setOutOf] = useState("");
  const [roster, setRoster] = useState<File>();
  const task = useTask(async () => {
    const rosterUploadId = roster && (await upload(course.id, roster));
    const { gradebookExport } = await request(Gradebook, {
      input: { quizId: quiz.id, outOf: Number(outOf) || null, rosterUploadId },
    });
    if (gradebookExport.students)
      download(URL.createObjectURL(new Blob([gradebookExport.csv!], { type: "text/csv" })), `${quiz.name}.csv`);
    return gradebookExport;
  });
  return (
    <FormDialog title={t.file} submit={t.download} action={task} onSubmit={task.mutate} onClose={onClose}>
      {destination.needsRoster && (
        <Field label={t.roster} hint={t.rosterHint}>
          <input type="file" onChange={({ target }) => setRoster(target.files?.[0])} />
        </Field>
      )}
      <Field label={t.outOf} hint={t.outOfHint}>
        <input type="number" min="0" step="any" value={outOf} onChange={({ target }) => setOutOf(target.value)} />
      </Field>
      <div className="stack tight" role="status">
        {task.data?.students === 0 && <Note tone="bad">{t.nobody}</Note>}
        {!!task.data?.students && task.data.instructions && (
          <Note tone="good">
            <ServerText>{task.data.instructions}</ServerText>
          </Note>
        )}
        {task.data?.warnings?.map(({ message }) => (
          <Note key={message} tone="warn">
            <ServerText>{message}</ServerText>
          </Note>
        ))}
      </div>
    </FormDialog>
  );
}
