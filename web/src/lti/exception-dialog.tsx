import { useState } from "react";
import { graphql, useAction, useData } from "../api";
import { useCourse } from "../app/course";
import { Field, FormDialog, Select } from "../components";
import { useDebounced } from "../components/use-debounced";
import { texts } from "../i18n";
import { words } from "../i18n/words";
import { LimitFields, type Limits, limitsOf } from "./limits";

const t = texts({
  title: ["Exception", "Ausnahme"],
  how: [
    "Where a field is empty, the activity's own setting holds. This replaces any earlier exception, and applies to an attempt under way too.",
    "Bei leeren Feldern gilt die Einstellung der Aktivität. Dies ersetzt eine frühere Ausnahme und gilt auch für einen laufenden Versuch.",
  ],
});

const Students = graphql(`
  query ExceptionStudents($id: ID!, $search: String) {
    course(id: $id) {
      students(search: $search, first: 200) {
        nodes {
          id
          name
          sourceId
        }
      }
    }
  }
`);
const SetException = graphql(`
  mutation ActivityExceptionSet($input: ActivityExceptionSetInput!) {
    activityExceptionSet(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

interface Student {
  id: string;
  name?: string | null;
  sourceId?: string | null;
}

export interface Excepted {
  student: Student;
  exception?: Limits | null;
}

/** With no personal data, the id is all that tells students apart. */
export function studentLabel({ id, name, sourceId }: Student): string {
  return name ?? sourceId ?? `${words.unnamed} (${id.slice(10)})`;
}

export function ExceptionDialog({
  activityId,
  of,
  onClose,
}: {
  activityId: string;
  of: Excepted | null;
  onClose(): void;
}) {
  const [studentId, setStudentId] = useState(of?.student.id ?? "");
  const [limits, setLimits] = useState(limitsOf(of?.exception ?? {}));
  const save = useAction(SetException, onClose);
  return (
    <FormDialog
      title={of ? `${t.title}: ${studentLabel(of.student)}` : t.title}
      submit={words.save}
      action={save}
      onSubmit={() => save.mutate({ input: { activityId, studentId, ...limits } })}
      onClose={onClose}
    >
      <p className="muted">{t.how}</p>
      {!of && <StudentChoice value={studentId} onChange={setStudentId} />}
      <LimitFields value={limits} onChange={setLimits} />
    </FormDialog>
  );
}

function StudentChoice({ value, onChange }: { value: string; onChange(id: string): void }) {
  const [typed, setTyped] = useState("");
  const query = useData(Students, { id: useCourse().id, search: useDebounced(typed) }, { keepPrevious: true });
  const students = (query.data?.course?.students.nodes ?? []).map((student): [string, string] => [
    student.id,
    student.name && student.sourceId ? `${student.name} (${student.sourceId})` : studentLabel(student),
  ]);
  return (
    <div className="fields">
      <Field label={words.search}>
        <input type="search" value={typed} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      <Field label={words.student}>
        <Select required value={value} onChange={onChange} options={[["", "–"], ...students]} />
      </Field>
    </div>
  );
}
