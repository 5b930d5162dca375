import { ClipboardList, RefreshCw } from "lucide-react";
import { Link } from "react-router";
import { graphql, request, useData, useTask, useViewer } from "../api";
import { jobDone } from "../api/jobs";
import { useCourse } from "../app/course";
import {
  Badge,
  Button,
  Card,
  Empty,
  ErrorNote,
  Loaded,
  Note,
  Page,
  Pager,
  ServerText,
  Table,
  usePaging,
} from "../components";
import { dateTime, number, texts } from "../i18n";
import { words } from "../i18n/words";
import { activityWords } from "./words";

const t = texts({
  lead: [
    "Quizzes that students answer in Itemwise, inside your course.",
    "Tests, die Studierende in Itemwise direkt in Ihrem Kurs bearbeiten.",
  ],
  none: ["No activities yet", "Noch keine Aktivitäten"],
  MOODLE: [
    "In your Moodle course, add an activity, choose Itemwise, and click “Select content”.",
    "Legen Sie in Ihrem Moodle-Kurs eine Aktivität an, wählen Sie Itemwise und klicken Sie auf „Inhalt auswählen“.",
  ],
  CANVAS: [
    "In Canvas, add an assignment or a module item of the type “External Tool”, and choose Itemwise.",
    "Legen Sie in Canvas eine Aufgabe oder ein Modulelement vom Typ „Externes Tool“ an und wählen Sie Itemwise.",
  ],
  OTHER: [
    "In your LMS, add an external tool to the course, and choose Itemwise.",
    "Fügen Sie dem Kurs in Ihrem LMS ein externes Tool hinzu und wählen Sie Itemwise.",
  ],
  questions: ["Questions", "Fragen"],
  notOpen: ["Not open yet", "Noch nicht geöffnet"],
  open: ["Open", "Geöffnet"],
  closed: ["Closed", "Geschlossen"],
  released: ["Answers released", "Lösungen freigegeben"],
  roster: ["Class list", "Teilnehmerliste"],
  synced: [
    (time: string) => `Last fetched from the LMS on ${time}.`,
    (time) => `Zuletzt am ${time} aus dem LMS geladen.`,
  ],
  never: ["Not fetched from the LMS yet.", "Noch nicht aus dem LMS geladen."],
  sync: ["Fetch it now", "Jetzt laden"],
});

const Activities = graphql(`
  query Activities($id: ID!, $first: Int!, $after: String) {
    course(id: $id) {
      lms {
        product
        hasRoster
        rosterSyncedAt
      }
      jobs(kind: ROSTER, first: 1) {
        nodes {
          error {
            message
          }
        }
      }
      activities(first: $first, after: $after) {
        totalCount
        pageInfo {
          hasNextPage
          endCursor
        }
        nodes {
          id
          name
          questionCount
          maxScore
          opensAt
          closesAt
          released
        }
      }
    }
  }
`);
const RosterSync = graphql(`
  mutation RosterSync($courseId: ID!) {
    rosterSync(input: { courseId: $courseId }) {
      job {
        id
      }
      userErrors {
        code
        message
      }
    }
  }
`);

export function ActivityState({
  opensAt,
  closesAt,
  released,
}: {
  opensAt?: string | null;
  closesAt?: string | null;
  released: boolean;
}) {
  const now = new Date().toISOString();
  const state = opensAt && now < opensAt ? "notOpen" : closesAt && now >= closesAt ? "closed" : "open";
  return (
    <span className="row">
      <Badge tone={state === "open" ? "good" : "plain"}>{t[state]}</Badge>
      {released && <Badge tone="accent">{t.released}</Badge>}
    </span>
  );
}

export default function ActivitiesPage() {
  const { id } = useCourse();
  const { can } = useViewer();
  const paging = usePaging(50);
  const query = useData(Activities, { id, ...paging.variables }, { keepPrevious: true });
  const sync = useTask(async () => jobDone((await request(RosterSync, { courseId: id })).rosterSync.job!.id));
  return (
    <Page title={activityWords.activities} lead={t.lead}>
      <Loaded query={query}>
        {({ course }) =>
          course && (
            <>
              <Card>
                {course.activities.totalCount === 0 ? (
                  <Empty icon={ClipboardList} title={t.none}>
                    {t[course.lms?.product ?? "OTHER"]}
                  </Empty>
                ) : (
                  <Table
                    label={activityWords.activities}
                    rows={course.activities.nodes}
                    columns={[
                      {
                        head: words.name,
                        cell: ({ id, name }) => (
                          <Link className="title-link" to={id}>
                            {name}
                          </Link>
                        ),
                      },
                      { head: words.status, cell: (activity) => <ActivityState {...activity} /> },
                      { head: t.questions, kind: "number", cell: ({ questionCount }) => number(questionCount) },
                      { head: words.marks, kind: "number", cell: ({ maxScore }) => number(maxScore) },
                    ]}
                  />
                )}
                <Pager paging={paging} of={course.activities} />
              </Card>
              {course.lms?.hasRoster && can("STUDENTS_WRITE") && (
                <Card
                  title={t.roster}
                  lead={course.lms.rosterSyncedAt ? t.synced(dateTime(course.lms.rosterSyncedAt)) : t.never}
                  actions={
                    <Button busy={sync.isPending} onClick={() => sync.mutate()}>
                      <RefreshCw /> {t.sync}
                    </Button>
                  }
                >
                  <ErrorNote error={sync.error} />
                  {!sync.error &&
                    course.jobs.nodes.map(
                      ({ error }) =>
                        error && (
                          <Note key={0} tone="warn">
                            <ServerText>{error.message}</ServerText>
                          </Note>
                        ),
                    )}
                </Card>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
