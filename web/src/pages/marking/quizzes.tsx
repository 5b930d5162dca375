import { PenLine } from "lucide-react";
import { Link } from "react-router";
import { graphql, useData } from "../../api";
import { useCourse } from "../../app/course";
import { Badge, Card, Empty, Loaded, Page, Table } from "../../components";
import { texts } from "../../i18n";
import { words } from "../../i18n/words";

const t = texts({
  title: ["Marking", "Bewerten"],
  lead: [
    "Mark a few written answers, and Itemwise suggests marks for the rest. None counts until you approve it.",
    "Bewerten Sie einige Freitextantworten, und Itemwise schlägt die übrigen Bewertungen vor. Keine zählt, bevor Sie sie freigeben.",
  ],
  byHand: ["The admin has switched suggested marks off.", "Die Administration hat Bewertungsvorschläge abgeschaltet."],
  awaiting: ["Awaiting a mark", "Noch zu bewerten"],
  nothing: ["Nothing", "Nichts"],
  mark: ["Mark", "Bewerten"],
  none: ["No quizzes yet", "Noch keine Tests"],
  noneHow: [
    "Import a quiz with its responses to mark it here.",
    "Importieren Sie einen Test mit seinen Antworten, um ihn hier zu bewerten.",
  ],
});

const Quizzes = graphql(`
  query MarkingQuizzes($id: ID!) {
    privacy {
      suggestMarks
    }
    course(id: $id) {
      quizzes(first: 500) {
        nodes {
          id
          name
          awaitingMarkCount
        }
      }
    }
  }
`);

export default function MarkingQuizzesPage() {
  const query = useData(Quizzes, { id: useCourse().id });
  return (
    <Page title={t.title} lead={query.data?.privacy.suggestMarks === false ? t.byHand : t.lead}>
      <Loaded query={query}>
        {({ course }) => (
          <Card>
            {course?.quizzes.nodes.length ? (
              <Table
                label={t.title}
                rows={course.quizzes.nodes.toSorted((a, b) => b.awaitingMarkCount - a.awaitingMarkCount)}
                columns={[
                  {
                    head: words.quiz,
                    cell: ({ id, name }) => (
                      <Link className="title-link" to={id}>
                        {name}
                      </Link>
                    ),
                  },
                  {
                    head: t.awaiting,
                    cell: ({ awaitingMarkCount: n }) =>
                      n > 0 ? (
                        <Badge tone="accent">{words.answerCount(n)}</Badge>
                      ) : (
                        <span className="muted">{t.nothing}</span>
                      ),
                  },
                  {
                    head: words.actions,
                    kind: "action",
                    cell: ({ id, awaitingMarkCount }) =>
                      awaitingMarkCount > 0 && (
                        <Link className="button" to={id}>
                          {t.mark}
                        </Link>
                      ),
                  },
                ]}
              />
            ) : (
              <Empty icon={PenLine} title={t.none}>
                {t.noneHow}
              </Empty>
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
