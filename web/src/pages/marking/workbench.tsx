import { CircleCheck, Undo2 } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { useParams } from "react-router";
import { request, useAction, useData, useTask } from "../../api";
import { useCourse } from "../../app/course";
import {
  Button,
  Card,
  Checkbox,
  Empty,
  ErrorNote,
  Loaded,
  Loading,
  Note,
  NotFound,
  Page,
  Select,
} from "../../components";
import { questionTitle } from "../../components/question-link";
import type { MarkingSubmitInput } from "../../generated/graphql";
import { texts } from "../../i18n";
import { words } from "../../i18n/words";
import { Approvals } from "./approvals";
import { Destination } from "./destination";
import { type Marking, MarkingDocument, Next, Start, Submit, type Task, Undo } from "./operations";
import { MarkingProgress } from "./progress";
import { TaskCard } from "./task";

const t = texts({
  back: ["Marking", "Bewerten"],
  early: [
    "Itemwise is still reading the answers. You can begin, but its suggestions and reasons rest on shared words alone for now.",
    "Itemwise liest die Antworten noch. Sie können anfangen, aber Vorschläge und Begründungen beruhen vorerst nur auf gemeinsamen Wörtern.",
  ],
  names: ["Show names", "Namen anzeigen"],
  all: ["All questions", "Alle Fragen"],
  done: ["Every answer has its mark", "Alle Antworten sind bewertet"],
  none: ["Nothing for you to mark here", "Hier gibt es für Sie nichts zu bewerten"],
  noneWhy: [
    "The answers that are left were skipped, belong to another question or are with another marker.",
    "Die übrigen Antworten wurden übersprungen, gehören zu einer anderen Frage oder liegen bei jemand anderem.",
  ],
  gave: [
    (marks: string, answers: string) => `You gave ${marks} to ${answers}.`,
    (marks, answers) => `Sie haben ${marks} für ${answers} vergeben.`,
  ],
});

export default function WorkbenchPage() {
  const query = useData(MarkingDocument, { quizId: useParams().quizId! });
  return <Loaded query={query}>{({ marking }) => (marking ? <Workbench marking={marking} /> : <NotFound />)}</Loaded>;
}

/** What to do with the answer in hand before the next is fetched. */
type Step = { submit?: MarkingSubmitInput; undo?: string; skip?: boolean; questionId?: string };

function Workbench({ marking }: { marking: Marking }) {
  const quizId = marking.quiz.id;
  const [names, setNames] = useState(false);
  const [questionId, setQuestionId] = useState("");
  const [task, setTask] = useState<Task | null | undefined>();
  const [last, setLast] = useState<{ taskId: string; score: number; answers: number } | null>(null);
  const start = useAction(Start);
  const step = useTask(async ({ submit, undo, skip = false, questionId: only = questionId }: Step) => {
    if (submit) {
      await request(Submit, { input: submit });
      setLast({ ...submit, answers: 1 + task!.copyCount + (submit.alikeIds?.length ?? 0) });
    }
    if (undo) {
      await request(Undo, { taskId: undo });
      setLast(null);
    }
    setTask((await request(Next, { input: { quizId, skip, questionId: only || null } })).markingNext.task ?? null);
    setBusy(false);
  });
  // The next answer can be marked while the figures beside it are still loading.
  const [busy, setBusy] = useState(false);
  const go = (next: Step): void => {
    if (busy) return;
    setBusy(true);
    step.mutate(next, { onError: () => setBusy(false) });
  };
  const begin = useEffectEvent(() => {
    if (start.isIdle && !marking.prepared && marking.awaitingCount > 0) start.mutate({ quizId });
    go({});
  });
  // Once the models have read the answers, the one in hand has better reasons.
  useEffect(() => begin(), [marking.prepared]);
  const undo = last ? () => go({ undo: last.taskId }) : undefined;
  const questions = new Map(marking.questions.map(({ question }) => [question.id, questionTitle(question)]));

  return (
    <Page
      title={marking.quiz.name}
      back={{ to: `${useCourse().path}/marking`, label: t.back }}
      actions={
        marking.awaitingCount > 0 && (
          <>
            {questions.size > 1 && (
              <Select
                className="fit"
                aria-label={words.question}
                value={questionId}
                options={[["", t.all], ...questions]}
                onChange={(id) => {
                  setQuestionId(id);
                  go({ questionId: id });
                }}
              />
            )}
            <Checkbox label={t.names} checked={names} onChange={setNames} />
          </>
        )
      }
    >
      <div className="with-side">
        <div className="stack">
          <ErrorNote error={step.error ?? start.error} retry={() => go({})} />
          {task && !marking.prepared && <Note>{t.early}</Note>}
          {task === undefined && !step.error && <Loading />}
          {task && (
            <TaskCard
              key={task.taskId}
              task={task}
              names={names}
              busy={busy}
              comments={
                marking.questions.find(({ question }) => question.id === task.response.question.id)?.comments ?? []
              }
              onSubmit={(submit) => go({ submit })}
              onSkip={() => go({ skip: true })}
              onUndo={undo}
            />
          )}
          {task === null && (
            <Card>
              <Empty icon={CircleCheck} title={marking.awaitingCount === 0 ? t.done : t.none}>
                {marking.awaitingCount > 0 && t.noneWhy}
              </Empty>
            </Card>
          )}
          <div className="row muted small">
            <span role="status">{last && t.gave(words.markCount(last.score), words.answerCount(last.answers))}</span>
            {undo && (
              <Button kind="quiet" onClick={undo}>
                <Undo2 /> {words.undo} <kbd aria-hidden="true">U</kbd>
              </Button>
            )}
          </div>
        </div>
        <div className="stack">
          <MarkingProgress marking={marking} />
          <Approvals
            marking={marking}
            onChange={() => {
              setLast(null);
              go({});
            }}
          />
          <Destination marking={marking} />
        </div>
      </div>
    </Page>
  );
}
