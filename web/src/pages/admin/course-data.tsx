import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, request, useAction, useData, useTask, useViewer } from "../../api";
import { download } from "../../api/download";
import {
  Button,
  Card,
  ErrorNote,
  Field,
  FormDialog,
  Loaded,
  Page,
  Pager,
  Table,
  toast,
  usePaging,
} from "../../components";
import { texts } from "../../i18n";
import { words } from "../../i18n/words";

const t = texts({
  title: ["Export and erasure", "Export und Löschung"],
  lead: [
    "Download all that is stored about a course, or delete it. For one student, open the course's students.",
    "Laden Sie alles herunter, was zu einem Kurs gespeichert ist, oder löschen Sie ihn. Für einzelne Personen öffnen Sie seine Studierenden.",
  ],
  none: ["No course is stored.", "Es ist kein Kurs gespeichert."],
  students: ["Students", "Studierende"],
  download: ["Download everything", "Alles herunterladen"],
  delete: ["Delete the course", "Kurs löschen"],
  deleteWhat: [
    "Its questions, students, answers and marks are deleted. This cannot be undone.",
    "Seine Fragen, Studierenden, Antworten und Bewertungen werden gelöscht. Das lässt sich nicht rückgängig machen.",
  ],
  confirm: [(name: string) => `Type “${name}” to confirm`, (name) => `Geben Sie zur Bestätigung „${name}“ ein`],
  deleted: ["The course was deleted.", "Der Kurs wurde gelöscht."],
});

const Courses = graphql(`
  query StoredCourses($first: Int!, $after: String) {
    courses(first: $first, after: $after) {
      totalCount
      pageInfo {
        hasNextPage
        endCursor
      }
      nodes {
        id
        name
        students(first: 0) {
          totalCount
        }
      }
    }
  }
`);
const CourseData = graphql(`
  query CourseData($id: ID!) {
    courseData(courseId: $id) {
      url
      fileName
    }
  }
`);
const Delete = graphql(`
  mutation CourseDelete($id: ID!) {
    courseDelete(input: { id: $id }) {
      userErrors {
        code
        message
      }
    }
  }
`);

export default function CourseDataPage() {
  const paging = usePaging(50);
  return (
    <Page title={t.title} lead={t.lead}>
      <Loaded query={useData(Courses, paging.variables, { keepPrevious: true })}>
        {({ courses }) => (
          <Card>
            {courses.totalCount === 0 ? (
              <p className="muted">{t.none}</p>
            ) : (
              <Table
                label={t.title}
                rows={courses.nodes}
                columns={[
                  { head: words.course, cell: ({ name }) => <strong>{name}</strong> },
                  {
                    head: t.students,
                    cell: ({ id, students }) => (
                      <Link to={`/courses/${id}/students`}>{words.studentCount(students.totalCount)}</Link>
                    ),
                  },
                  { head: words.actions, kind: "action", cell: (course) => <CourseDataActions course={course} /> },
                ]}
              />
            )}
            <Pager paging={paging} of={courses} />
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

export function CourseDataActions({
  course: { id, name },
  onDeleted,
}: {
  course: { id: string; name: string };
  onDeleted?(): void;
}) {
  const [typed, setTyped] = useState<string | null>(null);
  const exportData = useTask(
    () => request(CourseData, { id }),
    ({ courseData }) => download(courseData.url, courseData.fileName),
  );
  const remove = useAction(Delete, () => {
    toast(t.deleted);
    onDeleted?.();
  });
  return (
    <div className="row">
      <Button busy={exportData.isPending} onClick={() => exportData.mutate()}>
        <Download /> {t.download}
      </Button>
      {useViewer().can("ADMINISTER") && (
        <Button onClick={() => setTyped("")}>
          <Trash2 /> {t.delete}
        </Button>
      )}
      <ErrorNote error={exportData.error} />
      {typed !== null && (
        <FormDialog
          danger
          title={t.delete}
          submit={words.delete}
          action={{ ...remove, isPending: remove.isPending || typed.trim() !== name }}
          onSubmit={() => remove.mutate({ id })}
          onClose={() => setTyped(null)}
        >
          <p>{t.deleteWhat}</p>
          <Field label={t.confirm(name)}>
            <input value={typed} onChange={({ target }) => setTyped(target.value)} />
          </Field>
        </FormDialog>
      )}
    </div>
  );
}
