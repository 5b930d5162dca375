import { useState } from "react";
import { useNavigate } from "react-router";
import { ApiError, graphql, useAction, useViewer } from "../../api";
import { useCourse } from "../../app/course";
import { Button, ErrorNote, FormDialog, toast } from "../../components";
import { texts } from "../../i18n";
import { words } from "../../i18n/words";
import { KeyDialog, RegradeDialog } from "./key-dialog";
import type { Question } from "./operations";

export const remedyNames = texts({
  key: ["Correct the key", "Lösung korrigieren"],
  exclude: ["Leave it out", "Ausnehmen"],
  include: ["Count it again", "Wieder mitzählen"],
});
const t = texts({
  excludeWhat: [
    "It will no longer count towards students' abilities or other questions' figures. No mark changes, and you can count it again at any time.",
    "Sie zählt dann nicht mehr für die Fähigkeiten und die Kennzahlen anderer Fragen. Keine Bewertung ändert sich, und Sie können das jederzeit zurücknehmen.",
  ],
  excluded: ["The question is left out", "Die Frage ist ausgenommen"],
  delete: ["Delete this question?", "Diese Frage löschen?"],
  deleteWhat: [
    "It is also taken out of its quizzes. This cannot be undone.",
    "Sie wird auch aus ihren Tests entfernt. Das lässt sich nicht rückgängig machen.",
  ],
  deleteAll: ["Delete it with its answers", "Mit den Antworten löschen"],
  deleted: ["The question was deleted.", "Die Frage wurde gelöscht."],
});

const Exclude = graphql(`
  mutation QuestionExclude($input: QuestionExcludeInput!) {
    questionExclude(input: $input) {
      regradings {
        ...RegradingParts
      }
      userErrors {
        code
        message
      }
    }
  }
`);
const Delete = graphql(`
  mutation QuestionDelete($input: DeleteInput!) {
    questionDelete(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

export type Remedy = { kind: "key"; key?: number[] } | { kind: "exclude" | "delete" };

export function RemedyList({ question, onRemedy }: { question: Question; onRemedy(remedy: Remedy): void }) {
  const { can } = useViewer();
  const include = useAction(Exclude);
  if (!can("QUESTIONS_WRITE")) return null;
  const keyed = question.options.length > 0 || question.acceptedAnswers.length > 0;
  return (
    <>
      <div className="row">
        {keyed && can("STUDENTS_WRITE") && (
          <Button kind="quiet" onClick={() => onRemedy({ kind: "key" })}>
            {remedyNames.key}
          </Button>
        )}
        {question.excluded ? (
          <Button kind="quiet" onClick={() => include.mutate({ input: { id: question.id, excluded: false } })}>
            {remedyNames.include}
          </Button>
        ) : (
          <Button kind="quiet" onClick={() => onRemedy({ kind: "exclude" })}>
            {remedyNames.exclude}
          </Button>
        )}
        <Button kind="quiet" onClick={() => onRemedy({ kind: "delete" })}>
          {words.delete}
        </Button>
      </div>
      <ErrorNote error={include.error} />
    </>
  );
}

interface DialogProps {
  question: Question;
  onClose(): void;
}

export function RemedyDialog({ remedy, ...props }: DialogProps & { remedy: Remedy }) {
  if (remedy.kind === "key") return <KeyDialog title={remedyNames.key} suggested={remedy.key} {...props} />;
  return remedy.kind === "exclude" ? <ExcludeDialog {...props} /> : <DeleteDialog {...props} />;
}

function ExcludeDialog({ question, onClose }: DialogProps) {
  const exclude = useAction(Exclude, ({ questionExclude }) => questionExclude.regradings?.length || onClose());
  const regradings = exclude.data?.questionExclude.regradings;
  if (regradings) return <RegradeDialog title={t.excluded} regradings={regradings} onClose={onClose} />;
  return (
    <FormDialog
      title={remedyNames.exclude}
      submit={remedyNames.exclude}
      action={exclude}
      onSubmit={() => exclude.mutate({ input: { id: question.id, excluded: true } })}
      onClose={onClose}
    >
      <p>{t.excludeWhat}</p>
    </FormDialog>
  );
}

function DeleteDialog({ question, onClose }: DialogProps) {
  const navigate = useNavigate();
  const { path } = useCourse();
  const [withResponses, setWithResponses] = useState(false);
  const remove = useAction(Delete, () => {
    toast(t.deleted);
    void navigate(`${path}/questions`);
  });
  const submit = (): void =>
    remove.mutate(
      { input: { id: question.id, withResponses } },
      { onError: (error) => error instanceof ApiError && error.code === "HAS_RESPONSES" && setWithResponses(true) },
    );
  return (
    <FormDialog
      danger
      title={t.delete}
      submit={withResponses ? t.deleteAll : words.delete}
      action={remove}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>{t.deleteWhat}</p>
    </FormDialog>
  );
}
