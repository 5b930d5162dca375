import { ListChecks } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useData } from "../../api";
import { hasEnded } from "../../api/jobs";
import { Badge, Card, Empty, Loaded, Page, Pager, Segments, ServerText, Table, usePaging } from "../../components";
import type { JobStatus } from "../../generated/graphql";
import { dateTime, decimal, labelOf, percent, texts } from "../../i18n";
import { jobKinds, words } from "../../i18n/words";

const t = texts({
  title: ["Jobs", "Aufträge"],
  lead: [
    "Work that runs in the background, and carries on after a restart.",
    "Arbeit, die im Hintergrund läuft und nach einem Neustart fortgesetzt wird.",
  ],
  job: ["Job", "Auftrag"],
  open: ["Under way", "Laufend"],
  queued: ["Queued at", "Eingereiht"],
  took: ["Done after", "Fertig nach"],
  none: ["No jobs", "Keine Aufträge"],
  QUEUED: ["Waiting", "Wartet"],
  RUNNING: ["Running", "Läuft"],
  SUCCEEDED: ["Done", "Erledigt"],
  FAILED: ["Failed", "Fehlgeschlagen"],
});

const Jobs = graphql(`
  query Jobs($statuses: [JobStatus!], $first: Int!, $after: String) {
    jobs(statuses: $statuses, first: $first, after: $after) {
      totalCount
      pageInfo {
        hasNextPage
        endCursor
      }
      nodes {
        ...JobState
        createdAt
        finishedAt
        course {
          id
          name
        }
      }
    }
  }
`);

const SHOWN: Record<string, JobStatus[] | null> = { all: null, open: ["QUEUED", "RUNNING"], failed: ["FAILED"] };
const TONES = { QUEUED: "plain", RUNNING: "accent", SUCCEEDED: "good", FAILED: "bad" } as const;

export default function JobsPage() {
  const [shown, setShown] = useState("all");
  const paging = usePaging(50, shown);
  const query = useData(
    Jobs,
    { statuses: SHOWN[shown], ...paging.variables },
    { keepPrevious: true, pollWhile: ({ jobs }) => !jobs.nodes.every(hasEnded) },
  );
  return (
    <Page title={t.title} lead={t.lead}>
      <Card>
        <Segments
          label={words.status}
          value={shown}
          onChange={setShown}
          options={{ all: words.all, open: t.open, failed: t.FAILED }}
        />
        <Loaded query={query}>
          {({ jobs }) =>
            jobs.totalCount === 0 ? (
              <Empty icon={ListChecks} title={t.none} />
            ) : (
              <>
                <Table
                  label={t.title}
                  rows={jobs.nodes}
                  columns={[
                    {
                      head: t.job,
                      cell: ({ kind, error }) => (
                        <>
                          <strong>{labelOf(jobKinds, kind)}</strong>
                          {error && (
                            <p className="muted small">
                              <ServerText>{error.message}</ServerText>
                            </p>
                          )}
                        </>
                      ),
                    },
                    {
                      head: words.course,
                      cell: ({ course }) => <Link to={`/courses/${course.id}`}>{course.name}</Link>,
                    },
                    { head: t.queued, className: "muted nowrap", cell: ({ createdAt }) => dateTime(createdAt) },
                    {
                      head: words.status,
                      className: "nowrap",
                      cell: ({ status, progress }) => (
                        <Badge tone={TONES[status]}>
                          {t[status]} {status === "RUNNING" && percent(progress)}
                        </Badge>
                      ),
                    },
                    {
                      head: t.took,
                      kind: "number",
                      cell: ({ createdAt, finishedAt }) =>
                        finishedAt && `${decimal((Date.parse(finishedAt) - Date.parse(createdAt)) / 1000, 1)} s`,
                    },
                  ]}
                />
                <Pager paging={paging} of={jobs} />
              </>
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}
