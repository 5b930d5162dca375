import { graphql, useAction, useViewer } from "../../api";
import { Button, Card, ErrorNote, More, Table, toast } from "../../components";
import { count, decimal, texts } from "../../i18n";
import { words } from "../../i18n/words";
import type { Question } from "./operations";

const t = texts({
  nearMisses: ["Answers that nearly match the key", "Antworten, die fast der Lösung entsprechen"],
  nearMissesWhy: [
    "They lost their marks to a slip of spelling or form.",
    "Sie haben ihre Punkte nur durch Schreibweise oder Form verloren.",
  ],
  written: ["Written", "Geschrieben"],
  meant: ["The key says", "Die Lösung lautet"],
  accept: ["Accept", "Akzeptieren"],
  accepted: ["Accepted.", "Akzeptiert."],
  rescored: ["Marks that differ from the LMS's", "Bewertungen, die vom LMS abweichen"],
  rescoredWhy: [
    (n: number) =>
      `The corrected key changed ${count(n, "mark", "marks")} here. The LMS keeps the old ones until you regrade there.`,
    (n) =>
      `Die korrigierte Lösung hat hier ${count(n, "Bewertung", "Bewertungen")} geändert. Das LMS behält die alten, bis Sie dort neu bewerten.`,
  ],
  show: ["Show the students", "Studierende anzeigen"],
  before: ["In the LMS", "Im LMS"],
  after: ["Here", "Hier"],
});

const Accept = graphql(`
  mutation NearMissesAccept($input: NearMissesAcceptInput!) {
    nearMissesAccept(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

export function NearMisses({ question: { id, nearMisses } }: { question: Question }) {
  const accept = useAction(Accept, () => toast(t.accepted));
  const { can } = useViewer();
  if (!nearMisses?.length) return null;
  return (
    <Card title={t.nearMisses} lead={t.nearMissesWhy}>
      <Table
        label={t.nearMisses}
        rows={nearMisses}
        columns={[
          { head: t.written, cell: ({ text }) => text },
          { head: t.meant, cell: ({ accepted }) => accepted },
          { head: words.answers, kind: "number", cell: ({ responseCount }) => responseCount },
          can("MARK") && {
            head: words.actions,
            kind: "action",
            cell: ({ text }) => (
              <Button
                kind="quiet"
                busy={accept.isPending}
                onClick={() => accept.mutate({ input: { questionId: id, texts: [text] } })}
              >
                {t.accept}
              </Button>
            ),
          },
        ]}
      />
      <ErrorNote error={accept.error} />
    </Card>
  );
}

export function Rescored({ question: { rescoredResponses: rescored } }: { question: Question }) {
  if (!rescored?.totalCount) return null;
  return (
    <Card title={t.rescored} lead={t.rescoredWhy(rescored.totalCount)}>
      <More label={t.show}>
        <Table
          label={t.rescored}
          rows={rescored.nodes}
          columns={[
            {
              head: words.student,
              cell: ({ attempt: { student } }) => student.name ?? student.sourceId ?? words.unnamed,
            },
            { head: words.quiz, cell: ({ attempt }) => attempt.quiz.name },
            { head: t.before, kind: "number", cell: ({ sourceScore }) => decimal(sourceScore) },
            { head: t.after, kind: "number", cell: ({ score }) => decimal(score) },
          ]}
        />
        {rescored.totalCount > rescored.nodes.length && (
          <p className="muted">+ {words.answerCount(rescored.totalCount - rescored.nodes.length)}</p>
        )}
      </More>
    </Card>
  );
}
