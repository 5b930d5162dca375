import { Badge, Note, ServerText, Stat, Stats, Table } from "../../components";
import { number, texts } from "../../i18n";
import { words } from "../../i18n/words";
import type { Import } from "./operations";

const t = texts({
  nothing: [
    "The course already holds all that these files say.",
    "Der Kurs enthält bereits alles, was in diesen Dateien steht.",
  ],
  files: ["Files", "Dateien"],
  file: ["File", "Datei"],
  format: ["Read as", "Gelesen als"],
  questions: ["Questions", "Fragen"],
  attempts: ["Attempts", "Versuche"],
  newQuiz: ["New quiz", "Neuer Test"],
  knownQuiz: ["Added to this quiz", "Wird diesem Test hinzugefügt"],
});
const changes = texts({
  questionsAdded: ["New questions", "Neue Fragen"],
  questionsUpdated: ["Changed questions", "Geänderte Fragen"],
  questionsIdentified: ["Completed questions", "Ergänzte Fragen"],
  studentsAdded: ["New students", "Neue Studierende"],
  studentsMerged: ["Merged students", "Zusammengeführte Personen"],
  attemptsAdded: ["New attempts", "Neue Versuche"],
  responsesAdded: ["New answers", "Neue Antworten"],
  responsesUpdated: ["Completed answers", "Ergänzte Antworten"],
  marksChanged: ["Changed marks", "Geänderte Bewertungen"],
  marksKept: ["Your marks, kept", "Ihre Bewertungen, beibehalten"],
});

export function Preview({ summary }: { summary: NonNullable<Import["summary"]> }) {
  const changed = (Object.keys(changes) as (keyof typeof changes)[]).filter((key) => summary.changes[key] > 0);
  return (
    <>
      {summary.changesNothing && <Note tone="good">{t.nothing}</Note>}
      {changed.length > 0 && (
        <Stats>
          {changed.map((key) => (
            <Stat key={key} label={changes[key]} value={number(summary.changes[key])} />
          ))}
        </Stats>
      )}
      {summary.quizzes.map(({ name, isNew, questions }, index) => (
        <p key={index} className="row">
          <Badge tone="accent">{isNew ? t.newQuiz : t.knownQuiz}</Badge> <strong>{name}</strong>
          <span className="muted">{words.questionCount(questions)}</span>
        </p>
      ))}
      <Table
        label={t.files}
        rows={summary.files}
        columns={[
          { head: t.file, cell: ({ name }) => name },
          { head: t.format, cell: ({ format }) => <ServerText>{format}</ServerText> },
          { head: t.questions, kind: "number", cell: ({ questions }) => number(questions) },
          { head: t.attempts, kind: "number", cell: ({ attempts }) => number(attempts) },
        ]}
      />
      {summary.warnings.map(({ message }, index) => (
        <Note key={index} tone="warn">
          <ServerText>{message}</ServerText>
        </Note>
      ))}
    </>
  );
}
