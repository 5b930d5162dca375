import { Download, Pin, X } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useViewer } from "../../api";
import { useCourse } from "../../app/course";
import { DifficultyCell } from "../../charts/difficulty";
import { Button, Card, Field, FormDialog, IconButton, Stat, Stats, Table, toast } from "../../components";
import { QuestionLink, questionTitle } from "../../components/question-link";
import type { FormPartsFragment } from "../../generated/graphql";
import { decimal, number, percent, texts } from "../../i18n";
import { reliabilityInWords, words } from "../../i18n/words";
import { ExportDialog } from "../export/export-dialog";
import { optionLetter } from "../question/content";

const t = texts({
  title: ["Your test", "Ihr Test"],
  version: [(letter: string) => `Version ${letter}`, (letter) => `Variante ${letter}`],
  export: ["Export", "Exportieren"],
  save: ["Save as a quiz", "Als Test speichern"],
  average: ["Expected average", "Erwarteter Schnitt"],
  outOf: [(score: string, marks: string) => `${score} of ${marks}`, (score, marks) => `${score} von ${marks}`],
  range: ["Weaker to stronger students", "Schwächere bis Stärkere"],
  percentiles: [
    (low: number, high: number) => `percentiles ${low} to ${high}`,
    (low, high) => `Perzentile ${low} bis ${high}`,
  ],
  reliability: ["Reliability", "Reliabilität"],
  keep: ["Keep", "Behalten"],
  swap: ["Swap out", "Austauschen"],
});

graphql(`
  fragment FormParts on TestForm {
    expectedScore
    maxScore
    reliability
    scoresByAbility {
      percentile
      score
    }
    questions {
      id
      name
      text
      difficulty {
        ...DifficultyParts
      }
    }
  }
`);
const QuizCreate = graphql(`
  mutation QuizCreate($input: QuizCreateInput!) {
    quizCreate(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

interface TestFormProps {
  form: FormPartsFragment;
  /** Null for the only one. */
  version: number | null;
  kept: string[];
  onKeep(id: string): void;
  onDrop(id: string): void;
}

export function TestForm({ form, version, kept, onKeep, onDrop }: TestFormProps) {
  const { expectedScore, maxScore, reliability, scoresByAbility, questions } = form;
  const [dialog, setDialog] = useState<"export" | "save" | null>(null);
  const close = (): void => setDialog(null);
  const questionIds = questions.map(({ id }) => id);
  const title = version === null ? t.title : t.version(optionLetter(version));
  const [weak, strong] = [scoresByAbility[0], scoresByAbility.at(-1)!];
  return (
    <Card
      title={title}
      actions={
        <>
          {useViewer().can("QUESTIONS_WRITE") && <Button onClick={() => setDialog("save")}>{t.save}</Button>}
          <Button kind="primary" onClick={() => setDialog("export")}>
            <Download /> {t.export}
          </Button>
        </>
      }
    >
      <Stats>
        <Stat
          label={t.average}
          value={percent(expectedScore / maxScore)}
          note={t.outOf(number(expectedScore, 1), words.markCount(maxScore))}
        />
        <Stat
          label={t.range}
          value={`${percent(weak.score / maxScore)} – ${percent(strong.score / maxScore)}`}
          note={t.percentiles(weak.percentile, strong.percentile)}
        />
        <Stat label={t.reliability} value={decimal(reliability)} note={reliabilityInWords(reliability)} />
      </Stats>
      <Table
        label={title}
        rows={questions}
        columns={[
          { head: words.question, cell: (question) => <QuestionLink question={question} /> },
          {
            head: words.difficulty,
            className: "wide-column",
            cell: ({ difficulty }) => <DifficultyCell difficulty={difficulty} />,
          },
          {
            head: words.actions,
            kind: "action",
            cell: (question) => (
              <>
                <IconButton
                  label={`${t.keep}: ${questionTitle(question)}`}
                  aria-pressed={kept.includes(question.id)}
                  onClick={() => onKeep(question.id)}
                >
                  <Pin />
                </IconButton>
                <IconButton label={`${t.swap}: ${questionTitle(question)}`} onClick={() => onDrop(question.id)}>
                  <X />
                </IconButton>
              </>
            ),
          },
        ]}
      />
      {dialog === "export" && (
        <ExportDialog test={{ name: version === null ? null : title, questionIds }} onClose={close} />
      )}
      {dialog === "save" && <SaveDialog questionIds={questionIds} onClose={close} />}
    </Card>
  );
}

function SaveDialog({ questionIds, onClose }: { questionIds: string[]; onClose(): void }) {
  const courseId = useCourse().id;
  const [name, setName] = useState("");
  const save = useAction(QuizCreate, () => {
    toast(words.saved);
    onClose();
  });
  return (
    <FormDialog
      title={t.save}
      submit={words.save}
      action={save}
      onSubmit={() => save.mutate({ input: { courseId, name, questionIds } })}
      onClose={onClose}
    >
      <Field label={words.name}>
        <input required value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
    </FormDialog>
  );
}
