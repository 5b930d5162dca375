import { useState } from "react";
import { graphql, request, useAction, useTask } from "../../api";
import { Button, Card, Checkbox, ErrorNote, Field, Form, FormDialog, toast } from "../../components";
import { count, texts } from "../../i18n";
import { words } from "../../i18n/words";

const t = texts({
  title: ["Settings for all courses", "Einstellungen für alle Kurse"],
  names: ["Store people's names", "Namen von Personen speichern"],
  suggestions: ["Suggest marks for written answers", "Bewertungen für Freitextantworten vorschlagen"],
  retention: [
    "Erase a student this many days after their last activity in a course",
    "Studierende so viele Tage nach ihrer letzten Aktivität im Kurs löschen",
  ],
  retentionHint: [
    "At least 30. Leave it empty to keep them until they are erased on request.",
    "Mindestens 30. Bleibt das Feld leer, werden sie nur auf Anfrage gelöscht.",
  ],
  confirm: ["This cannot be undone", "Das lässt sich nicht rückgängig machen"],
  namesGo: [
    "Every stored name is removed, and so are uploads that wait to be imported.",
    "Alle gespeicherten Namen werden entfernt, ebenso Dateien, die auf ihren Import warten.",
  ],
  studentsGo: [
    (n: number) => `${count(n, "student is", "students are")} erased within ten minutes, with their answers and marks.`,
    (n) => `${count(n, "Person wird", "Personen werden")} binnen zehn Minuten gelöscht, mit Antworten und Bewertungen.`,
  ],
});

const Expired = graphql(`
  query ExpiredStudents($retentionDays: Int!) {
    expiredStudentCount(retentionDays: $retentionDays)
  }
`);
const Update = graphql(`
  mutation PrivacyUpdate($input: PrivacyUpdateInput!) {
    privacyUpdate(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

interface Settings {
  keepNames: boolean;
  suggestMarks: boolean;
  retentionDays?: number | null;
}

export function PrivacyForm({ settings }: { settings: Settings }) {
  const [keepNames, setKeepNames] = useState(settings.keepNames);
  const [suggestMarks, setSuggestMarks] = useState(settings.suggestMarks);
  const [days, setDays] = useState(String(settings.retentionDays ?? ""));
  const [losses, setLosses] = useState<string[]>([]);
  const retentionDays = days === "" ? null : Number(days);
  const update = useAction(Update, () => (setLosses([]), toast(words.saved)));
  const save = (): void =>
    update.mutate({ input: { suggestMarks, retentionDays, ...(keepNames !== settings.keepNames && { keepNames }) } });
  const weigh = useTask(async () => {
    const expired = retentionDays === null ? 0 : (await request(Expired, { retentionDays })).expiredStudentCount;
    const found = [settings.keepNames && !keepNames && t.namesGo, expired > 0 && t.studentsGo(expired)];
    if (found.some(Boolean)) setLosses(found.filter((loss) => loss !== false));
    else save();
  });
  return (
    <Card title={t.title}>
      <Form onSubmit={weigh.mutate}>
        <Checkbox label={t.names} checked={keepNames} onChange={setKeepNames} />
        <Checkbox label={t.suggestions} checked={suggestMarks} onChange={setSuggestMarks} />
        <Field label={t.retention} hint={t.retentionHint}>
          <input
            className="fit"
            type="number"
            min={30}
            max={36500}
            value={days}
            onChange={({ target }) => setDays(target.value)}
          />
        </Field>
        <ErrorNote error={weigh.error ?? (losses.length === 0 ? update.error : null)} />
        <div className="row">
          <Button type="submit" kind="primary" busy={weigh.isPending || update.isPending}>
            {words.save}
          </Button>
        </div>
      </Form>
      {losses.length > 0 && (
        <FormDialog
          danger
          title={t.confirm}
          submit={words.delete}
          action={update}
          onSubmit={save}
          onClose={() => setLosses([])}
        >
          {losses.map((loss) => (
            <p key={loss}>{loss}</p>
          ))}
        </FormDialog>
      )}
    </Card>
  );
}
