import { MessageSquareText } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useData } from "../../api";
import { useDraft } from "../../api/drafts";
import { useCourse } from "../../app/course";
import {
  Badge,
  Button,
  Card,
  Empty,
  ErrorNote,
  Field,
  Form,
  Loaded,
  Page,
  Pager,
  Segments,
  toast,
  usePaging,
} from "../../components";
import { RichText } from "../../components/rich-text";
import type { ReviewRequestsQuery } from "../../generated/graphql";
import { dateTime, number, texts } from "../../i18n";
import { words } from "../../i18n/words";
import { Remarks } from "../../lti/remarks";
import { rightAnswers } from "../../lti/submission";
import { activityWords } from "../../lti/words";
import { studentLabel } from "../../lti/exception-dialog";
import { privacyWords } from "./words";
import "../../lti/lti.css";

const t = texts({
  lead: [
    "Students ask you to look again at these marks. They see your reply at once.",
    "Studierende bitten Sie, diese Bewertungen zu überprüfen. Ihre Antwort sehen sie sofort.",
  ],
  waiting: ["Waiting", "Offen"],
  answered: ["Answered", "Beantwortet"],
  none: ["No requests here", "Hier gibt es keine Bitten"],
  suggested: ["Suggested mark", "Vorgeschlagene Bewertung"],
  message: ["The student's reason", "Begründung"],
  before: ["Mark when they asked", "Bewertung zum Zeitpunkt der Bitte"],
  score: [(max: string) => `Marks, out of ${max}`, (max) => `Punkte, von ${max}`],
  reply: ["Your reply", "Ihre Antwort"],
  send: ["Send the reply", "Antwort senden"],
});

const Requests = graphql(`
  query ReviewRequests($id: ID!, $answered: Boolean!, $first: Int!, $after: String) {
    course(id: $id) {
      reviewRequests(answered: $answered, first: $first, after: $after) {
        totalCount
        pageInfo {
          hasNextPage
          endCursor
        }
        nodes {
          message
          createdAt
          score
          suggested
          reply
          response {
            ...ToMark
            attempt {
              quiz {
                name
              }
              student {
                id
                name
                sourceId
              }
            }
          }
        }
      }
    }
  }
`);
const Answer = graphql(`
  mutation ReviewRequestAnswer($input: ReviewRequestAnswerInput!) {
    reviewRequestAnswer(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

type Request = NonNullable<ReviewRequestsQuery["course"]>["reviewRequests"]["nodes"][number];

export default function ReviewsPage() {
  const [shown, setShown] = useState("waiting");
  const paging = usePaging(10, shown);
  const query = useData(Requests, { id: useCourse().id, answered: shown === "answered", ...paging.variables });
  return (
    <Page title={privacyWords.reviews} lead={t.lead} narrow>
      <Segments
        label={words.status}
        value={shown}
        onChange={setShown}
        options={{ waiting: t.waiting, answered: t.answered }}
      />
      <Loaded query={query}>
        {({ course }) =>
          course && (
            <>
              {course.reviewRequests.totalCount === 0 && (
                <Card>
                  <Empty icon={MessageSquareText} title={t.none} />
                </Card>
              )}
              {course.reviewRequests.nodes.map((request) => (
                <RequestCard key={request.response.id} request={request} />
              ))}
              <Pager paging={paging} of={course.reviewRequests} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function RequestCard({ request: { response, message, createdAt, score, suggested, reply } }: { request: Request }) {
  const { attempt, version, text, maxScore } = response;
  return (
    <Card
      title={studentLabel(attempt.student)}
      lead={`${attempt.quiz.name} · ${dateTime(createdAt)}`}
      actions={suggested && <Badge tone="accent">{t.suggested}</Badge>}
    >
      <RichText text={version.text} html={version.html} />
      <p className={text ? "given-answer" : "muted"}>{text ?? activityWords.blank}</p>
      <Remarks
        parts={[
          [activityWords.rightAnswer, rightAnswers(version)],
          [t.before, [activityWords.outOf(score, maxScore)]],
          [t.message, message ? [message] : []],
          [t.reply, reply ? [reply] : []],
          [words.marks, reply && response.score != null ? [activityWords.outOf(response.score, maxScore)] : []],
        ]}
      />
      {!reply && <ReplyForm response={response} />}
    </Card>
  );
}

function ReplyForm({ response: { id, score, maxScore } }: { response: Request["response"] }) {
  const [draft, setDraft, discard] = useDraft(`review:${id}`, { score: String(score ?? ""), reply: "" });
  const answer = useAction(Answer, () => (discard(), toast(words.saved)));
  return (
    <Form onSubmit={() => answer.mutate({ input: { responseId: id, score: Number(draft.score), reply: draft.reply } })}>
      <Field label={t.score(number(maxScore))}>
        <input
          className="fit"
          type="number"
          required
          min={Math.min(score ?? 0, 0)}
          max={maxScore}
          step="any"
          value={draft.score}
          onChange={({ target }) => setDraft({ ...draft, score: target.value })}
        />
      </Field>
      <Field label={t.reply}>
        <textarea
          required
          maxLength={5000}
          value={draft.reply}
          onChange={({ target }) => setDraft({ ...draft, reply: target.value })}
        />
      </Field>
      <ErrorNote error={answer.error} />
      <div className="row">
        <Button type="submit" kind="primary" busy={answer.isPending}>
          {t.send}
        </Button>
      </div>
    </Form>
  );
}
