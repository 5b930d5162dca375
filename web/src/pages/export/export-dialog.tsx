import { useState } from "react";
import { graphql, request, useData, useTask } from "../../api";
import { download } from "../../api/download";
import { useCourse } from "../../app/course";
import { Field, FormDialog, Note, Select, ServerText } from "../../components";
import type { ExportFormat } from "../../generated/graphql";
import { texts } from "../../i18n";

const t = texts({
  title: ["Export", "Exportieren"],
  submit: ["Download", "Herunterladen"],
  what: ["Questions", "Fragen"],
  whole: ["The whole course", "Der ganze Kurs"],
  format: ["Format", "Format"],
  started: ["Your download has started:", "Der Download hat begonnen:"],
});
const formats = texts({
  HTML: ["Report to read or print", "Bericht zum Lesen oder Drucken"],
  XLSX: ["Results for Excel", "Ergebnisse für Excel"],
  CSV: ["Results as CSV", "Ergebnisse als CSV"],
  MOODLE_XML: ["Questions for Moodle (XML)", "Fragen für Moodle (XML)"],
  CANVAS_QTI: ["Questions for Canvas (QTI)", "Fragen für Canvas (QTI)"],
});

const Export = graphql(`
  query Export($input: ExportInput!) {
    export(input: $input) {
      url
      fileName
      warnings {
        message
      }
    }
  }
`);
const Quizzes = graphql(`
  query ExportChoices($id: ID!) {
    course(id: $id) {
      quizzes(first: 500) {
        nodes {
          id
          name
        }
      }
    }
  }
`);

interface ExportDialogProps {
  quizId?: string;
  /** An assembled test, in order. */
  test?: { name: string | null; questionIds: string[] };
  onClose(): void;
}

export function ExportDialog({ test, onClose, ...initial }: ExportDialogProps) {
  const { id } = useCourse();
  const [quizId, setQuizId] = useState(initial.quizId ?? "");
  const [format, setFormat] = useState<ExportFormat>(test ? "MOODLE_XML" : "HTML");
  const quizzes = useData(Quizzes, { id }, { enabled: !test }).data?.course?.quizzes.nodes ?? [];
  const task = useTask(
    async () => (await request(Export, { input: { courseId: id, format, quizId: quizId || null, ...test } })).export,
    ({ url, fileName }) => download(url, fileName),
  );
  return (
    <FormDialog title={t.title} submit={t.submit} action={task} onSubmit={task.mutate} onClose={onClose}>
      {!test && (
        <Field label={t.what}>
          <Select
            value={quizId}
            onChange={setQuizId}
            options={[["", t.whole], ...quizzes.map(({ id, name }): [string, string] => [id, name])]}
          />
        </Field>
      )}
      <fieldset className="stack tight">
        <legend>{t.format}</legend>
        {Object.entries(formats).map(([value, label]) => (
          <label key={value} className="check">
            <input
              type="radio"
              name="format"
              checked={format === value}
              onChange={() => setFormat(value as ExportFormat)}
            />
            {label}
          </label>
        ))}
      </fieldset>
      <div className="stack tight" role="status">
        {task.data && (
          <Note tone="good">
            {t.started}{" "}
            <a href={task.data.url} download>
              {task.data.fileName}
            </a>
          </Note>
        )}
        {task.data?.warnings.map(({ message }) => (
          <Note key={message} tone="warn">
            <ServerText>{message}</ServerText>
          </Note>
        ))}
      </div>
    </FormDialog>
  );
}
