import { BookOpen, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { graphql, useAction, useData, useViewer } from "../../api";
import { Badge, Button, Card, Empty, Field, FormDialog, Loaded, Page, Pager, Table, usePaging } from "../../components";
import { useDebounced } from "../../components/use-debounced";
import { number, texts } from "../../i18n";
import { words } from "../../i18n/words";

const t = texts({
  title: ["Courses", "Kurse"],
  create: ["New course", "Neuer Kurs"],
  submit: ["Create course", "Kurs anlegen"],
  none: ["No courses yet", "Noch keine Kurse"],
  noneHow: [
    "A course appears here when an instructor opens Itemwise from Moodle or Canvas. To work with files alone, create one.",
    "Ein Kurs erscheint hier, sobald Lehrende Itemwise aus Moodle oder Canvas öffnen. Um nur mit Dateien zu arbeiten, legen Sie einen an.",
  ],
  noMatch: ["No course has that name", "Kein Kurs heißt so"],
  simulated: ["Simulated", "Simuliert"],
  questions: ["Questions", "Fragen"],
  students: ["Students", "Studierende"],
  attention: ["Need attention", "Zu prüfen"],
});

const Courses = graphql(`
  query Courses($search: String, $first: Int!, $after: String) {
    courses(search: $search, first: $first, after: $after) {
      totalCount
      pageInfo {
        hasNextPage
        endCursor
      }
      nodes {
        id
        name
        simulated
        calibration {
          studentCount
        }
        questions(first: 0) {
          totalCount
        }
        flagged: questions(first: 0, filter: { flagged: true }) {
          totalCount
        }
      }
    }
  }
`);
const CourseCreate = graphql(`
  mutation CourseCreate($name: String!) {
    courseCreate(input: { name: $name }) {
      course {
        id
      }
      userErrors {
        code
        message
      }
    }
  }
`);

export default function CoursesPage() {
  const [typed, setTyped] = useState("");
  const [creating, setCreating] = useState(false);
  const search = useDebounced(typed);
  const paging = usePaging(50, search);
  const query = useData(Courses, { search, ...paging.variables }, { keepPrevious: true });
  const create = useViewer().can("ADMINISTER") && (
    <Button kind="primary" onClick={() => setCreating(true)}>
      <Plus /> {t.create}
    </Button>
  );
  return (
    <Page title={t.title} actions={create}>
      <Loaded query={query}>
        {({ courses }) => (
          <Card>
            {(typed || search || courses.totalCount > 10) && (
              <input
                type="search"
                aria-label={words.search}
                placeholder={words.search}
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
              />
            )}
            {courses.totalCount === 0 ? (
              <Empty icon={BookOpen} title={search ? t.noMatch : t.none}>
                {!search && t.noneHow}
              </Empty>
            ) : (
              <Table
                label={t.title}
                rows={courses.nodes}
                columns={[
                  {
                    head: words.course,
                    cell: ({ id, name, simulated }) => (
                      <span className="row">
                        <Link className="title-link" to={`/courses/${id}`}>
                          {name}
                        </Link>
                        {simulated && <Badge tone="accent">{t.simulated}</Badge>}
                      </span>
                    ),
                  },
                  { head: t.questions, kind: "number", cell: ({ questions }) => number(questions.totalCount) },
                  {
                    head: t.students,
                    kind: "number",
                    cell: ({ calibration }) => number(calibration?.studentCount ?? 0),
                  },
                  {
                    head: t.attention,
                    kind: "number",
                    cell: ({ flagged }) =>
                      flagged.totalCount > 0 ? (
                        <Badge tone="warn">{words.questionCount(flagged.totalCount)}</Badge>
                      ) : (
                        "–"
                      ),
                  },
                ]}
              />
            )}
            <Pager paging={paging} of={courses} />
          </Card>
        )}
      </Loaded>
      {creating && <CreateCourse onClose={() => setCreating(false)} />}
    </Page>
  );
}

function CreateCourse({ onClose }: { onClose(): void }) {
  const [name, setName] = useState("");
  const navigate = useNavigate();
  const create = useAction(CourseCreate, ({ courseCreate }) => navigate(`/courses/${courseCreate.course!.id}`));
  return (
    <FormDialog
      title={t.create}
      submit={t.submit}
      action={create}
      onSubmit={() => create.mutate({ name })}
      onClose={onClose}
    >
      <Field label={words.name}>
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
