import { useState } from "react";
import { graphql, useData } from "../../api";
import { Badge, Card, Loaded, Pager, Segments, Table, usePaging } from "../../components";
import type { AccessAction, AccessActor, StudentDataKind } from "../../generated/graphql";
import { dateTime, texts } from "../../i18n";
import { words } from "../../i18n/words";

const t = texts({
  title: ["Who saw student data", "Wer Daten von Studierenden gesehen hat"],
  lead: [
    "One line stands for a person's views of the same kind of data in ten minutes.",
    "Eine Zeile steht für alle gleichartigen Zugriffe einer Person in zehn Minuten.",
  ],
  none: ["Nobody yet.", "Bisher niemand."],
  when: ["When", "Wann"],
  who: ["Who", "Wer"],
  action: ["Action", "Aktion"],
  data: ["Data", "Daten"],
  oneStudent: ["All about one student", "Alles zu einer Person"],
  erased: ["Students and their work", "Studierende und ihre Arbeit"],
});
const actions = texts<Record<AccessAction, string>>({
  VIEWED: ["Viewed", "Angesehen"],
  EXPORTED: ["Exported", "Exportiert"],
  ERASED: ["Erased", "Gelöscht"],
});
const kinds = texts<Record<StudentDataKind, string>>({
  STUDENTS: ["Names and ids", "Namen und Kennungen"],
  ANSWERS: ["Answers and marks", "Antworten und Bewertungen"],
  RESULTS: ["Totals and abilities", "Gesamtpunkte und Fähigkeiten"],
  EVERYTHING: ["Everything", "Alles"],
});
const actors = texts<Record<AccessActor, string>>({
  ADMIN: ["Admin", "Administration"],
  INSTRUCTOR: ["Instructor", "Lehrkraft"],
  ASSISTANT: ["Assistant", "Assistenz"],
  JOB: ["Retention time", "Aufbewahrungsfrist"],
});
const TONES = { VIEWED: "plain", EXPORTED: "accent", ERASED: "warn" } as const;

const Log = graphql(`
  query AccessLog($courseId: ID, $action: AccessAction, $first: Int!, $after: String) {
    accessLog(courseId: $courseId, action: $action, first: $first, after: $after) {
      totalCount
      pageInfo {
        hasNextPage
        endCursor
      }
      nodes {
        createdAt
        action
        data
        role
        name
        subject
        studentId
        course {
          name
        }
      }
    }
  }
`);

export function AccessLog({ courseId }: { courseId?: string }) {
  const [shown, setShown] = useState<AccessAction | "ALL">("ALL");
  const paging = usePaging(20, shown);
  const variables = { courseId, action: shown === "ALL" ? null : shown, ...paging.variables };
  return (
    <Card title={t.title} lead={t.lead}>
      <Segments label={t.action} value={shown} onChange={setShown} options={{ ALL: words.all, ...actions }} />
      <Loaded query={useData(Log, variables, { keepPrevious: true })}>
        {({ accessLog }) =>
          accessLog.totalCount === 0 ? (
            <p className="muted">{t.none}</p>
          ) : (
            <>
              <Table
                label={t.title}
                rows={accessLog.nodes}
                columns={[
                  {
                    head: t.who,
                    cell: ({ role, name, subject }) => (
                      <>
                        <strong>{actors[role]}</strong> {name ?? subject}
                      </>
                    ),
                  },
                  { head: t.action, cell: ({ action }) => <Badge tone={TONES[action]}>{actions[action]}</Badge> },
                  {
                    head: t.data,
                    cell: ({ action, data, studentId }) =>
                      action === "ERASED" ? t.erased : studentId ? t.oneStudent : kinds[data],
                  },
                  !courseId && { head: words.course, cell: ({ course }) => course?.name ?? "–" },
                  { head: t.when, className: "muted nowrap", cell: ({ createdAt }) => dateTime(createdAt) },
                ]}
              />
              <Pager paging={paging} of={accessLog} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
