import { useNavigate } from "react-router";
import { graphql, useAction, useData } from "../../api";
import { useDraft } from "../../api/drafts";
import { useCourse } from "../../app/course";
import { Button, Card, ErrorNote, Field, Form, Loaded, More, Note, Page, Select, toast } from "../../components";
import type { SettingsQuery } from "../../generated/graphql";
import { texts } from "../../i18n";
import { levels, words } from "../../i18n/words";
import { CourseDataActions } from "../admin/course-data";
import { Tokens } from "../admin/tokens";
import { TextModelCard } from "./text-model";

const t = texts({
  title: ["Settings", "Einstellungen"],
  rule: ["Attempts that count in the statistics", "Versuche, die in der Statistik zählen"],
  advanced: ["Advanced", "Erweitert"],
  method: ["Rasch estimator", "Rasch-Schätzverfahren"],
  cuts: [
    "Each level begins where the class loses this percentage of the marks",
    "Jede Stufe beginnt, wo der Kurs so viel Prozent der Punkte verliert",
  ],
  rising: [
    "Give four rising percentages between 0 and 100.",
    "Geben Sie vier aufsteigende Prozentwerte zwischen 0 und 100 an.",
  ],
  data: ["The course's data", "Daten des Kurses"],
  dataHow: [
    "To download or erase one student's data, go to Students.",
    "Die Daten einzelner Personen können Sie unter Studierende herunterladen oder löschen.",
  ],
});
const rules = texts({
  FIRST: ["Each student's first (recommended)", "Jeweils der erste (empfohlen)"],
  LAST: ["Each student's last", "Jeweils der letzte"],
  BEST: ["Each student's best", "Jeweils der beste"],
  ALL: ["All", "Alle"],
});
const methods = texts({
  BAYES: ["Bayesian (recommended)", "Bayes (empfohlen)"],
  MML: ["Marginal maximum likelihood", "Marginale Maximum-Likelihood"],
  CML: ["Conditional maximum likelihood", "Bedingte Maximum-Likelihood"],
  JML: ["Joint maximum likelihood", "Gemeinsame Maximum-Likelihood"],
});

const Settings = graphql(`
  query Settings($id: ID!) {
    course(id: $id) {
      id
      name
      attemptRule
      calibrationMethod
      levelCuts
    }
  }
`);
const Update = graphql(`
  mutation CourseUpdate($input: CourseUpdateInput!) {
    courseUpdate(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

export default function SettingsPage() {
  const course = useCourse();
  const navigate = useNavigate();
  return (
    <Page title={t.title} narrow>
      <Loaded query={useData(Settings, { id: course.id })}>
        {({ course }) => course && <SettingsForm course={course} />}
      </Loaded>
      <TextModelCard />
      <Tokens courseId={course.id} />
      <Card title={t.data} lead={t.dataHow}>
        <CourseDataActions course={course} onDeleted={() => navigate("/")} />
      </Card>
    </Page>
  );
}

function SettingsForm({ course }: { course: NonNullable<SettingsQuery["course"]> }) {
  const [draft, setDraft, discard] = useDraft(`settings:${course.id}`, {
    ...course,
    levelCuts: course.levelCuts.map((cut) => `${Number((100 * cut).toPrecision(12))}`),
  });
  const update = useAction(Update, () => toast(words.saved));
  const levelCuts = draft.levelCuts.map((cut) => Number(cut) / 100);
  // The API's refusal speaks of shares, and this form of percentages.
  const rising = levelCuts.every((cut, at) => cut > (levelCuts[at - 1] ?? 0) && cut < 1);
  const save = (): void => void (rising && update.mutate({ input: { ...draft, levelCuts } }, { onSuccess: discard }));
  return (
    <Form className="card" onSubmit={save}>
      <Field label={words.name}>
        <input required value={draft.name} onChange={({ target }) => setDraft({ ...draft, name: target.value })} />
      </Field>
      <Field label={t.rule}>
        <Select
          value={draft.attemptRule}
          options={rules}
          onChange={(attemptRule) => setDraft({ ...draft, attemptRule })}
        />
      </Field>
      <More label={t.advanced}>
        <Field label={t.method}>
          <Select
            value={draft.calibrationMethod}
            options={methods}
            onChange={(calibrationMethod) => setDraft({ ...draft, calibrationMethod })}
          />
        </Field>
        <fieldset className="fields">
          <legend>{t.cuts}</legend>
          {draft.levelCuts.map((cut, at) => (
            <Field key={at} label={levels[at + 2]}>
              <input
                type="number"
                step="any"
                value={cut}
                onChange={({ target }) => setDraft({ ...draft, levelCuts: draft.levelCuts.with(at, target.value) })}
              />
            </Field>
          ))}
        </fieldset>
      </More>
      {!rising && <Note tone="bad">{t.rising}</Note>}
      <ErrorNote error={update.error} />
      <div className="row">
        <Button type="submit" kind="primary" busy={update.isPending}>
          {words.save}
        </Button>
      </div>
    </Form>
  );
}
