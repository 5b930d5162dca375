import { useState } from "react";
import { graphql, refresh, useAction, useData } from "../../api";
import {
  Badge,
  Button,
  Card,
  ErrorNote,
  FormDialog,
  Loaded,
  More,
  Note,
  Segments,
  Table,
  toast,
} from "../../components";
import { questionTitle } from "../../components/question-link";
import type { ApprovalScope } from "../../generated/graphql";
import { count, dateTime, number, texts } from "../../i18n";
import { words } from "../../i18n/words";
import type { Marking } from "./operations";

const t = texts({
  title: ["Suggestions", "Vorschläge"],
  confident: [
    (sure: string, all: string) =>
      `Itemwise is confident of ${sure} of the ${all} that are left. None counts until it is approved.`,
    (sure, all) =>
      `Bei ${sure} der ${all} offenen Antworten ist sich Itemwise sicher. Kein Vorschlag zählt ohne Freigabe.`,
  ],
  review: ["Review and approve", "Prüfen und freigeben"],
  scope: ["Which suggestions", "Welche Vorschläge"],
  CONFIDENT: ["The confident ones", "Nur die sicheren"],
  ALL: ["All", "Alle"],
  early: [
    "The spot checks do not yet show that the unsure suggestions can be trusted.",
    "Die Stichproben zeigen noch nicht, dass auf die unsicheren Vorschläge Verlass ist.",
  ],
  approve: [
    (n: number) => `Approve ${count(n, "mark", "marks")}`,
    (n) => `${count(n, "Bewertung", "Bewertungen")} freigeben`,
  ],
  approved: [
    (n: number) => `${count(n, "mark", "marks")} approved`,
    (n) => `${count(n, "Bewertung", "Bewertungen")} freigegeben`,
  ],
  answer: ["Answer, the least sure first", "Antwort, unsicherste zuerst"],
  undone: ["Undone", "Zurückgenommen"],
});

const Suggestions = graphql(`
  query Suggestions($quizId: ID!, $confident: Boolean) {
    marking(quizId: $quizId) {
      revision
      questions {
        maxScore
        question {
          id
          name
          text
        }
        suggestions(confident: $confident, first: 100) {
          totalCount
          nodes {
            score
            response {
              text
            }
          }
        }
      }
    }
  }
`);
const Approve = graphql(`
  mutation Approve($input: SuggestionsApproveInput!) {
    suggestionsApprove(input: $input) {
      approval {
        count
      }
      userErrors {
        code
        message
      }
    }
  }
`);
const Undo = graphql(`
  mutation ApprovalUndo($id: ID!) {
    approvalUndo(input: { id: $id }) {
      userErrors {
        code
        message
      }
    }
  }
`);

export function Approvals({ marking, onChange }: { marking: Marking; onChange(): void }) {
  const { awaitingCount, confidentCount, canApprove, approvals, advice } = marking;
  const [reviewing, setReviewing] = useState(false);
  if (awaitingCount + approvals.nodes.length === 0) return null;
  return (
    <Card title={t.title}>
      {awaitingCount > 0 && <p>{t.confident(number(confidentCount), number(awaitingCount))}</p>}
      {awaitingCount > 0 && canApprove && (
        <Button kind={advice.action === "APPROVE" ? "primary" : "plain"} onClick={() => setReviewing(true)}>
          {t.review}
        </Button>
      )}
      <PastApprovals approvals={approvals.nodes} canApprove={canApprove} onChange={onChange} />
      {reviewing && <Review marking={marking} onChange={onChange} onClose={() => setReviewing(false)} />}
    </Card>
  );
}

export function PastApprovals(props: {
  approvals: Marking["approvals"]["nodes"];
  canApprove: boolean;
  onChange?(): void;
}) {
  const { approvals, canApprove, onChange } = props;
  const undo = useAction(Undo, onChange);
  return (
    <>
      {approvals.map(({ id, count, approvedBy, createdAt, undoneAt }) => (
        <div key={id} className="row between small">
          <p>
            <strong>{t.approved(count)}</strong>
            <br />
            <span className="muted">
              {approvedBy} · {dateTime(createdAt)}
            </span>
          </p>
          {undoneAt ? (
            <Badge>{t.undone}</Badge>
          ) : (
            canApprove && (
              <Button kind="quiet" busy={undo.isPending} onClick={() => undo.mutate({ id })}>
                {words.undo}
              </Button>
            )
          )}
        </div>
      ))}
      <ErrorNote error={undo.error} />
    </>
  );
}

function Review({ marking, onChange, onClose }: { marking: Marking; onChange(): void; onClose(): void }) {
  const quizId = marking.quiz.id;
  const advised = marking.advice.action === "APPROVE";
  const [scope, setScope] = useState<ApprovalScope>(advised ? "ALL" : "CONFIDENT");
  const query = useData(Suggestions, { quizId, confident: scope === "ALL" ? null : true });
  const approve = useAction(Approve, ({ suggestionsApprove }) => {
    toast(t.approved(suggestionsApprove.approval!.count));
    onChange();
    onClose();
  });
  const shown = query.data?.marking;
  const total = shown?.questions.reduce((sum, { suggestions }) => sum + suggestions.totalCount, 0) ?? 0;
  // What is approved is the revision that was listed. If another marker has changed it, the list is loaded again.
  const submit = (): void =>
    approve.mutate({ input: { quizId, scope, revision: shown!.revision } }, { onError: () => void refresh() });
  return (
    <FormDialog
      title={t.review}
      submit={t.approve(total)}
      action={{ ...approve, isPending: approve.isPending || total === 0 }}
      onSubmit={submit}
      onClose={onClose}
    >
      <Segments label={t.scope} value={scope} options={{ CONFIDENT: t.CONFIDENT, ALL: t.ALL }} onChange={setScope} />
      {scope === "ALL" && !advised && <Note tone="warn">{t.early}</Note>}
      <Loaded query={query}>
        {({ marking }) =>
          marking?.questions.map(
            ({ question, maxScore, suggestions }, at) =>
              suggestions.totalCount > 0 && (
                <More key={at} label={`${questionTitle(question)}: ${words.answerCount(suggestions.totalCount)}`}>
                  <Table
                    label={questionTitle(question)}
                    rows={suggestions.nodes}
                    columns={[
                      { head: t.answer, cell: ({ response }) => response.text },
                      {
                        head: words.marks,
                        kind: "number",
                        cell: ({ score }) => `${number(score)} / ${number(maxScore)}`,
                      },
                    ]}
                  />
                  {suggestions.totalCount > suggestions.nodes.length && (
                    <p className="muted">+ {words.answerCount(suggestions.totalCount - suggestions.nodes.length)}</p>
                  )}
                </More>
              ),
          )
        }
      </Loaded>
    </FormDialog>
  );
}
