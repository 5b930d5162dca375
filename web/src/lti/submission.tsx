import { Link, useParams } from "react-router";
import { graphql, useAction, useData, useViewer } from "../api";
import { useDraft } from "../api/drafts";
import { useCourse } from "../app/course";
import { Badge, Button, Card, ErrorNote, Field, Form, Loaded, More, NotFound, Page, toast } from "../components";
import { RichText } from "../components/rich-text";
import type { ToMarkFragment as Response } from "../generated/graphql";
import { dateTime, number, texts } from "../i18n";
import { words } from "../i18n/words";
import { studentLabel } from "./exception-dialog";
import { Remarks } from "./remarks";
import { activityWords } from "./words";
import "./lti.css";

const t = texts({
  next: ["Next to mark", "Nächste Abgabe bewerten"],
  score: [(most: string) => `Marks, out of ${most}`, (most) => `Punkte, von ${most}`],
  comment: ["Comment for the student", "Kommentar für die Person"],
  change: ["Change the key's mark", "Automatische Bewertung ändern"],
  save: ["Save the mark", "Bewertung speichern"],
});

graphql(`
  fragment ToMark on Response {
    id
    status
    text
    score
    sourceScore
    maxScore
    question {
      id
    }
    marks {
      feedback
    }
    version {
      text
      html
      referenceAnswers
      options {
        text
        correct
      }
      acceptedAnswers {
        text
        credit
      }
    }
  }
`);
const Submission = graphql(`
  query Submission($id: ID!) {
    node(id: $id) {
      __typename
      ... on Attempt {
        id
        number
        submission {
          submittedAt
          receipt
        }
        student {
          id
          name
          sourceId
        }
        responses(first: 500) {
          nodes {
            ...ToMark
          }
        }
      }
    }
  }
`);
const Siblings = graphql(`
  query SubmissionSiblings($id: ID!) {
    activity(id: $id) {
      name
      quiz {
        items(first: 500) {
          nodes {
            question {
              id
            }
          }
        }
        attempts(finished: true, first: 500) {
          nodes {
            id
            responses(status: AWAITING_MARK, first: 0) {
              totalCount
            }
          }
        }
      }
    }
  }
`);
const Mark = graphql(`
  mutation MarkByHand($input: ResponseMarkInput!) {
    responseMark(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

export default function SubmissionPage() {
  const { activityId = "", attemptId = "" } = useParams();
  const home = `${useCourse().path}/activities/${activityId}`;
  const query = useData(Submission, { id: attemptId });
  return (
    <Loaded query={useData(Siblings, { id: activityId })}>
      {({ activity }) => (
        <Loaded query={query}>
          {({ node: attempt }) => {
            if (!activity || attempt?.__typename !== "Attempt" || !attempt.submission?.submittedAt) return <NotFound />;
            const order = activity.quiz.items.nodes.map(({ question }) => question.id);
            const responses = order.flatMap((id) =>
              attempt.responses.nodes.filter(({ question }) => question.id === id),
            );
            const next = activity.quiz.attempts.nodes.find(
              ({ id, responses }) => id !== attempt.id && responses.totalCount > 0,
            );
            const { submittedAt, receipt } = attempt.submission;
            return (
              <Page
                narrow
                title={studentLabel(attempt.student)}
                back={{ to: home, label: activity.name }}
                lead={`${activityWords.attempt(attempt.number)} · ${dateTime(submittedAt)} · ${activityWords.receipt} ${receipt}`}
                actions={
                  next && (
                    <Link className="button" to={`${home}/attempts/${next.id}`}>
                      {t.next}
                    </Link>
                  )
                }
              >
                {responses.map((response, index) => (
                  <MarkedResponse key={response.id} response={response} title={activityWords.question(index + 1)} />
                ))}
              </Page>
            );
          }}
        </Loaded>
      )}
    </Loaded>
  );
}

export function rightAnswers(version: Response["version"]): string[] {
  return [
    ...version.options.filter(({ correct }) => correct).map((option) => option.text),
    ...version.acceptedAnswers.filter(({ credit }) => credit >= 1).map((answer) => answer.text),
    ...version.referenceAnswers,
  ];
}

export function MarkedResponse({ response, title }: { response: Response; title: string }) {
  const { status, text, score, maxScore, version } = response;
  const form = <MarkForm response={response} />;
  const badge =
    status === "AWAITING_MARK" ? (
      <Badge tone="warn">{activityWords.awaiting}</Badge>
    ) : (
      <Badge>{activityWords.outOf(score ?? 0, maxScore)}</Badge>
    );
  return (
    <Card title={title} actions={badge}>
      <RichText text={version.text} html={version.html} />
      <p className={text ? "given-answer" : "muted"}>{text ?? activityWords.blank}</p>
      <Remarks parts={[[activityWords.rightAnswer, rightAnswers(version)]]} />
      {useViewer().can("MARK") && (response.sourceScore == null ? form : <More label={t.change}>{form}</More>)}
    </Card>
  );
}

function MarkForm({ response: { id, score, maxScore, marks } }: { response: Response }) {
  const [draft, setDraft, discard] = useDraft(`mark:${id}`, {
    score: String(score ?? ""),
    feedback: marks.at(-1)?.feedback ?? "",
  });
  const mark = useAction(Mark, () => (discard(), toast(words.saved)));
  return (
    <Form
      className="inline-form mark-form"
      onSubmit={() => mark.mutate({ input: { id, score: Number(draft.score), feedback: draft.feedback || null } })}
    >
      <Field label={t.score(number(maxScore))}>
        <input
          type="number"
          required
          min={0}
          max={maxScore}
          step="any"
          value={draft.score}
          onChange={(event) => setDraft({ ...draft, score: event.target.value })}
        />
      </Field>
      <Field label={t.comment}>
        <input value={draft.feedback} onChange={(event) => setDraft({ ...draft, feedback: event.target.value })} />
      </Field>
      <Button type="submit" kind={score == null ? "primary" : "plain"} busy={mark.isPending}>
        {t.save}
      </Button>
      <ErrorNote error={mark.error} />
    </Form>
  );
}
