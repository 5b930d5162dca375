import { CircleCheck } from "lucide-react";
import { useParams } from "react-router";
import { graphql, useData, useViewer } from "../../api";
import { useCourse } from "../../app/course";
import { Card, Empty, Loaded, NotFound, Page } from "../../components";
import { count, texts } from "../../i18n";
import { words } from "../../i18n/words";
import { MarkedResponse } from "../../lti/submission";
import { PastApprovals } from "../marking/approvals";
import { Destination } from "../marking/destination";
import WorkbenchPage from "../marking/workbench";

const t = texts({
  back: ["Marking", "Bewerten"],
  lead: [
    (n: number) => `The admin has switched suggested marks off. ${count(n, "answer awaits", "answers await")} a mark.`,
    (n) =>
      `Die Administration hat Bewertungsvorschläge abgeschaltet. ${count(n, "Antwort ist", "Antworten sind")} noch zu bewerten.`,
  ],
  approved: ["Suggestions approved earlier", "Früher freigegebene Vorschläge"],
  done: ["Every answer has its mark", "Alle Antworten sind bewertet"],
});

const Suggesting = graphql(`
  query Suggesting {
    privacy {
      suggestMarks
    }
  }
`);
const Awaiting = graphql(`
  query AwaitingResponses($id: ID!) {
    quiz(id: $id) {
      id
      name
      markDestination {
        kind
        message
        needsRoster
      }
      approvals {
        nodes {
          id
          count
          approvedBy
          createdAt
          undoneAt
        }
      }
      awaitingResponses(first: 10) {
        totalCount
        nodes {
          ...ToMark
        }
      }
    }
  }
`);

export default function MarkingPage() {
  return (
    <Loaded query={useData(Suggesting)}>
      {({ privacy }) => (privacy.suggestMarks ? <WorkbenchPage /> : <ByHand />)}
    </Loaded>
  );
}

/** An answer leaves the list once it is marked, and the next comes in at its end. */
function ByHand() {
  const back = { to: `${useCourse().path}/marking`, label: t.back };
  const canApprove = useViewer().can("STUDENTS_WRITE");
  return (
    <Loaded query={useData(Awaiting, { id: useParams().quizId! })}>
      {({ quiz }) => {
        if (!quiz) return <NotFound />;
        const { totalCount, nodes } = quiz.awaitingResponses;
        return (
          <Page title={quiz.name} lead={t.lead(totalCount)} back={back}>
            <div className="with-side">
              <div className="stack">
                {nodes.map((response) => (
                  <MarkedResponse key={response.id} response={response} title={words.question} />
                ))}
                {totalCount === 0 && (
                  <Card>
                    <Empty icon={CircleCheck} title={t.done} />
                  </Card>
                )}
              </div>
              <div className="stack">
                {quiz.approvals.nodes.length > 0 && (
                  <Card title={t.approved}>
                    <PastApprovals approvals={quiz.approvals.nodes} canApprove={canApprove} />
                  </Card>
                )}
                <Destination marking={{ quiz, destination: quiz.markDestination, canApprove }} />
              </div>
            </div>
          </Page>
        );
      }}
    </Loaded>
  );
}
