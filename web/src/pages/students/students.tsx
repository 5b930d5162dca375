import { Download, Trash2, Users } from "lucide-react";
import { useState } from "react";
import { graphql, request, useAction, useData, useTask, useViewer } from "../../api";
import { download } from "../../api/download";
import { useCourse } from "../../app/course";
import { IntervalBar, useClassAverage } from "../../charts/difficulty";
import {
  Card,
  Checkbox,
  Empty,
  ErrorNote,
  Facts,
  Field,
  FormDialog,
  IconButton,
  Loaded,
  Page,
  Pager,
  Select,
  Table,
  toast,
  usePaging,
} from "../../components";
import { useDebounced } from "../../components/use-debounced";
import type { StudentsQuery } from "../../generated/graphql";
import { decimal, number, texts } from "../../i18n";
import { words } from "../../i18n/words";

const t = texts({
  title: ["Students", "Studierende"],
  lead: [
    "Ability allows for how hard each student's questions were. Where two lines overlap, the difference may be chance.",
    "Die Fähigkeit berücksichtigt, wie schwer die jeweiligen Fragen waren. Wo sich zwei Linien überlappen, kann der Unterschied Zufall sein.",
  ],
  section: ["Section", "Gruppe"],
  ability: ["Ability, against the class's average", "Fähigkeit im Vergleich zum Kursmittel"],
  above: ["Above average", "Über dem Mittel"],
  below: ["Below average", "Unter dem Mittel"],
  around: ["Around average", "Um das Mittel"],
  unknown: ["No counted attempt", "Kein gezählter Versuch"],
  logits: ["Show logits", "Logits anzeigen"],
  id: ["ID", "ID"],
  attempts: ["Attempts", "Versuche"],
  none: ["No students", "Keine Studierenden"],
  noneHow: [
    "They appear when you import a quiz's results.",
    "Sie erscheinen, sobald Sie die Ergebnisse eines Tests importieren.",
  ],
  export: ["Download the data of", "Daten herunterladen von"],
  erase: ["Erase", "Löschen"],
  eraseWhat: [
    "Their answers and marks are deleted for good, and later imports leave them out.",
    "Die Antworten und Bewertungen dieser Person werden endgültig gelöscht, und spätere Importe lassen sie aus.",
  ],
  erased: ["The student was erased.", "Die Person wurde gelöscht."],
});

const Students = graphql(`
  query Students($id: ID!, $search: String, $sectionId: ID, $first: Int!, $after: String) {
    course(id: $id) {
      sections(first: 500) {
        nodes {
          id
          name
        }
      }
      students(search: $search, sectionId: $sectionId, first: $first, after: $after) {
        totalCount
        pageInfo {
          hasNextPage
          endCursor
        }
        nodes {
          id
          name
          sourceId
          sections {
            name
          }
          ability {
            scale
            eap
            eapSe
          }
          attempts(first: 0, finished: true) {
            totalCount
          }
        }
      }
    }
  }
`);
const StudentData = graphql(`
  query StudentData($id: ID!) {
    studentData(studentId: $id) {
      url
      fileName
    }
  }
`);
const Erase = graphql(`
  mutation StudentErase($id: ID!) {
    studentErase(input: { id: $id }) {
      userErrors {
        code
        message
      }
    }
  }
`);

type Student = NonNullable<StudentsQuery["course"]>["students"]["nodes"][number];
const nameOf = ({ name, sourceId }: Student): string => name ?? sourceId ?? words.unnamed;

export default function StudentsPage() {
  const { id } = useCourse();
  const manager = useViewer().can("COURSE_MANAGE");
  const [typed, setTyped] = useState("");
  const [section, setSection] = useState("");
  const [logits, setLogits] = useState(false);
  const [erasing, setErasing] = useState<Student | null>(null);
  const filter = { search: useDebounced(typed) || null, sectionId: section || null };
  const paging = usePaging(50, filter);
  const query = useData(Students, { id, ...filter, ...paging.variables }, { keepPrevious: true });
  const exportData = useTask(
    (id: string) => request(StudentData, { id }),
    ({ studentData }) => download(studentData.url, studentData.fileName),
  );
  const erase = useAction(Erase, () => {
    toast(t.erased);
    setErasing(null);
  });
  return (
    <Page title={t.title} lead={t.lead} actions={<Checkbox label={t.logits} checked={logits} onChange={setLogits} />}>
      <ErrorNote error={exportData.error} />
      <Loaded query={query}>
        {({ course }) =>
          course && (
            <Card>
              <div className="filters" role="search">
                <Field label={words.search}>
                  <input type="search" value={typed} onChange={({ target }) => setTyped(target.value)} />
                </Field>
                {course.sections.nodes.length > 0 && (
                  <Field label={t.section}>
                    <Select
                      value={section}
                      onChange={setSection}
                      options={[
                        ["", words.all],
                        ...course.sections.nodes.map(({ id, name }): [string, string] => [id, name]),
                      ]}
                    />
                  </Field>
                )}
              </div>
              {course.students.totalCount === 0 ? (
                <Empty icon={Users} title={t.none}>
                  {!filter.search && !section && t.noneHow}
                </Empty>
              ) : (
                <Table
                  label={t.title}
                  rows={course.students.nodes}
                  columns={[
                    { head: words.name, cell: (student) => <strong>{nameOf(student)}</strong> },
                    course.sections.nodes.length > 0 && {
                      head: t.section,
                      className: "muted",
                      cell: ({ sections }) => sections.map(({ name }) => name).join(", "),
                    },
                    {
                      head: t.ability,
                      className: "ability-column",
                      cell: ({ ability }) =>
                        ability ? <Ability {...ability} /> : <span className="muted">{t.unknown}</span>,
                    },
                    logits && {
                      head: "EAP ± SE",
                      kind: "number",
                      cell: ({ ability }) => ability && `${decimal(ability.eap)} ± ${decimal(ability.eapSe)}`,
                    },
                    { head: t.attempts, kind: "number", cell: ({ attempts }) => number(attempts.totalCount) },
                    manager && {
                      head: words.actions,
                      kind: "action",
                      cell: (student) => (
                        <>
                          <IconButton
                            label={`${t.export} ${nameOf(student)}`}
                            onClick={() => exportData.mutate(student.id)}
                          >
                            <Download />
                          </IconButton>
                          <IconButton label={`${t.erase}: ${nameOf(student)}`} onClick={() => setErasing(student)}>
                            <Trash2 />
                          </IconButton>
                        </>
                      ),
                    },
                  ]}
                />
              )}
              <Pager paging={paging} of={course.students} />
            </Card>
          )
        }
      </Loaded>
      {erasing && (
        <FormDialog
          danger
          title={`${t.erase}: ${nameOf(erasing)}`}
          submit={t.erase}
          action={erase}
          onSubmit={() => erase.mutate({ id: erasing.id })}
          onClose={() => setErasing(null)}
        >
          {/* Two students can have one name. */}
          <Facts
            rows={[
              !!erasing.sourceId && [t.id, erasing.sourceId],
              erasing.sections.length > 0 && [t.section, erasing.sections.map(({ name }) => name).join(", ")],
              [t.attempts, number(erasing.attempts.totalCount)],
            ]}
          />
          <p>{t.eraseWhat}</p>
        </FormDialog>
      )}
    </Page>
  );
}

function Ability({ scale, eap, eapSe }: { scale: string; eap: number; eapSe: number }) {
  const centre = useClassAverage()(scale);
  const interval = { logit: eap, low: eap - 1.96 * eapSe, high: eap + 1.96 * eapSe };
  const place = interval.low > centre ? t.above : interval.high < centre ? t.below : t.around;
  return (
    <div className="difficulty ability">
      <span className={place === t.around ? "muted" : undefined}>{place}</span>
      <IntervalBar interval={interval} centre={centre} />
    </div>
  );
}
