import { Users } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useData, useViewer } from "../api";
import {
  Badge,
  Button,
  Card,
  Checkbox,
  Empty,
  ErrorNote,
  Loaded,
  Pager,
  ServerText,
  Table,
  type Tone,
  usePaging,
} from "../components";
import type { ParticipantsQuery, PassbackStatus } from "../generated/graphql";
import { dateTime, texts } from "../i18n";
import { words } from "../i18n/words";
import { ExceptionDialog, type Excepted, studentLabel } from "./exception-dialog";
import { limitRows } from "./limits";
import { activityWords } from "./words";

const t = texts({
  title: ["Students", "Studierende"],
  none: ["Nobody has opened it yet", "Noch niemand hat sie geöffnet"],
  attempts: ["Attempts", "Versuche"],
  underWay: ["Under way", "In Bearbeitung"],
  toMark: [(n: number) => `${n} to mark`, (n) => `${n} zu bewerten`],
  gradebook: ["Gradebook", "Bewertungen im LMS"],
  problems: [
    (n: number) => `Show only grades that have not reached the LMS (${n})`,
    (n) => `Nur Bewertungen zeigen, die nicht im LMS angekommen sind (${n})`,
  ],
  retry: ["Send again", "Erneut senden"],
  retryAll: ["Send all again", "Alle erneut senden"],
  overwrite: ["Replace the mark in the LMS", "Bewertung im LMS ersetzen"],
  nextTry: [(time: string) => `Next try: ${time}`, (time) => `Nächster Versuch: ${time}`],
  noColumn: [
    "Give the link a grade in the LMS, then open it once.",
    "Geben Sie dem Link im LMS eine Bewertung und öffnen Sie ihn dann einmal.",
  ],
  exception: ["Exception", "Ausnahme"],
  addException: ["Add an exception", "Ausnahme hinzufügen"],
});
const statuses = texts({
  NOT_SUBMITTED: ["Nothing to send", "Nichts zu senden"],
  AWAITING_MARKS: ["Waits for your marks", "Wartet auf Ihre Bewertung"],
  PENDING: ["On its way", "Unterwegs"],
  SENT: ["Sent", "Gesendet"],
  SUPERSEDED: ["Changed in the LMS", "Im LMS geändert"],
  NO_COLUMN: ["No gradebook column", "Keine Bewertungsspalte"],
  NOT_GRADED: ["Not graded", "Wird nicht bewertet"],
  FAILED: ["Not sent", "Nicht gesendet"],
});
const TONES: Partial<Record<PassbackStatus, Tone>> = {
  SENT: "good",
  PENDING: "accent",
  SUPERSEDED: "warn",
  NO_COLUMN: "warn",
  FAILED: "bad",
};
const UNDELIVERED: PassbackStatus[] = ["PENDING", "FAILED", "SUPERSEDED", "NO_COLUMN"];

const ParticipantList = graphql(`
  query Participants(
    $id: ID!
    $statuses: [PassbackStatus!]
    $undelivered: [PassbackStatus!]
    $first: Int!
    $after: String
  ) {
    activity(id: $id) {
      undelivered: participants(statuses: $undelivered, first: 0) {
        totalCount
      }
      participants(statuses: $statuses, first: $first, after: $after) {
        totalCount
        pageInfo {
          hasNextPage
          endCursor
        }
        nodes {
          student {
            id
            name
            sourceId
          }
          score
          exception {
            opensAt
            closesAt
            timeLimitMinutes
            attemptLimit
          }
          passback {
            status
            nextTryAt
            problem {
              message
            }
          }
          submissions {
            submittedAt
            attempt {
              id
              number
              responses(status: AWAITING_MARK, first: 0) {
                totalCount
              }
            }
          }
        }
      }
    }
  }
`);
const Retry = graphql(`
  mutation PassbackRetry($input: PassbackRetryInput!) {
    passbackRetry(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

type Participant = NonNullable<ParticipantsQuery["activity"]>["participants"]["nodes"][number];

export function Participants({ activity: { id, maxScore } }: { activity: { id: string; maxScore: number } }) {
  const { can } = useViewer();
  const [narrowed, setNarrowed] = useState(false);
  const [excepted, setExcepted] = useState<Excepted | "anyone" | null>(null);
  const paging = usePaging(50, narrowed);
  const query = useData(
    ParticipantList,
    { id, statuses: narrowed ? UNDELIVERED : null, undelivered: UNDELIVERED, ...paging.variables },
    {
      keepPrevious: true,
      pollWhile: ({ activity }) => !!activity?.participants.nodes.some(({ passback }) => passback.status === "PENDING"),
    },
  );
  const retry = useAction(Retry);
  const undelivered = query.data?.activity?.undelivered.totalCount ?? 0;
  return (
    <Card
      title={t.title}
      actions={can("STUDENTS_WRITE") && <Button onClick={() => setExcepted("anyone")}>{t.addException}</Button>}
    >
      {(undelivered > 0 || narrowed) && (
        <div className="row between">
          <Checkbox label={t.problems(undelivered)} checked={narrowed} onChange={setNarrowed} />
          {can("MARK") && (
            <Button busy={retry.isPending} onClick={() => retry.mutate({ input: { activityId: id } })}>
              {t.retryAll}
            </Button>
          )}
        </div>
      )}
      <ErrorNote error={retry.error} />
      <Loaded query={query}>
        {({ activity }) =>
          activity && (
            <>
              {activity.participants.totalCount === 0 ? (
                !narrowed && <Empty icon={Users} title={t.none} />
              ) : (
                <Table
                  label={t.title}
                  rows={activity.participants.nodes}
                  columns={[
                    {
                      head: words.student,
                      cell: ({ student, exception }) => (
                        <>
                          <strong>{studentLabel(student)}</strong>
                          {exception && (
                            <p className="muted small">
                              {limitRows(exception)
                                .map((row) => row.join(": "))
                                .join(" · ")}
                            </p>
                          )}
                        </>
                      ),
                    },
                    { head: t.attempts, cell: (participant) => <Attempts {...participant} /> },
                    {
                      head: words.marks,
                      className: "nowrap",
                      cell: ({ score }) => (score == null ? "–" : activityWords.outOf(score, maxScore)),
                    },
                    {
                      head: t.gradebook,
                      className: "wide-column",
                      cell: ({ passback, student }) => (
                        <Passback
                          {...passback}
                          onRetry={
                            can("MARK") &&
                            ((overwrite) =>
                              retry.mutate({ input: { activityId: id, studentId: student.id, overwrite } }))
                          }
                        />
                      ),
                    },
                    can("STUDENTS_WRITE") && {
                      head: words.actions,
                      kind: "action",
                      cell: (participant) => (
                        <Button kind="quiet" onClick={() => setExcepted(participant)}>
                          {t.exception}
                        </Button>
                      ),
                    },
                  ]}
                />
              )}
              <Pager paging={paging} of={activity.participants} />
            </>
          )
        }
      </Loaded>
      {excepted && (
        <ExceptionDialog
          activityId={id}
          of={excepted === "anyone" ? null : excepted}
          onClose={() => setExcepted(null)}
        />
      )}
    </Card>
  );
}

function Attempts({ submissions }: Participant) {
  if (submissions.length === 0) return "–";
  return (
    <div className="stack tight">
      {submissions.map(({ submittedAt, attempt: { id, number, responses } }) => (
        <span key={id} className="row">
          {submittedAt ? (
            <Link to={`attempts/${id}`}>{activityWords.attempt(number)}</Link>
          ) : (
            <Badge>{t.underWay}</Badge>
          )}
          {responses.totalCount > 0 && <Badge tone="warn">{t.toMark(responses.totalCount)}</Badge>}
        </span>
      ))}
    </div>
  );
}

function Passback({
  status,
  problem,
  nextTryAt,
  onRetry,
}: Participant["passback"] & { onRetry: false | ((overwrite: boolean) => void) }) {
  const superseded = status === "SUPERSEDED";
  return (
    <div className="stack tight">
      <span className="row">
        <Badge tone={TONES[status]}>{statuses[status]}</Badge>
        {onRetry && problem && (
          <Button kind="quiet" onClick={() => onRetry(superseded)}>
            {superseded ? t.overwrite : t.retry}
          </Button>
        )}
      </span>
      {status === "NO_COLUMN" && <p className="muted small">{t.noColumn}</p>}
      {problem && (
        <p className="muted small">
          <ServerText>{problem.message}</ServerText> {nextTryAt && t.nextTry(dateTime(nextTryAt))}
        </p>
      )}
    </div>
  );
}
