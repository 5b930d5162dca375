import { useState } from "react";
import { useAction, useData } from "../api";
import { useCourse } from "../app/course";
import { Badge, Checkbox, FormDialog, Loaded } from "../components";
import type { CanvasQuizInput } from "../generated/graphql";
import { texts } from "../i18n";
import { CanvasQuizzes, CanvasQuizzesPick } from "./operations";

const t = texts({
  submit: ["Bring these in", "Diese übernehmen"],
  how: [
    "New attempts are brought in every hour. If you untick a quiz, what is here of it stays.",
    "Neue Versuche werden stündlich übernommen. Wählen Sie einen Test ab, bleibt erhalten, was schon hier ist.",
  ],
  none: ["This course has no quizzes in Canvas.", "Dieser Kurs hat in Canvas keine Tests."],
  newQuiz: ["New Quiz: marks cannot go back", "New Quiz: keine Rückübertragung"],
  practice: ["Practice quiz: questions only", "Übungstest: nur Fragen"],
});

const keyOf = ({ kind, lmsId }: CanvasQuizInput): string => `${kind} ${lmsId}`;

export function PickQuizzes({ title, picked, onClose }: { title: string; picked: CanvasQuizInput[]; onClose(): void }) {
  const courseId = useCourse().id;
  const [chosen, setChosen] = useState(picked.map(keyOf));
  const query = useData(CanvasQuizzes, { courseId });
  const pick = useAction(CanvasQuizzesPick, onClose);
  const submit = (): void => {
    const quizzes = query.data?.canvasQuizzes.filter((quiz) => chosen.includes(keyOf(quiz)));
    if (quizzes) pick.mutate({ input: { courseId, quizzes: quizzes.map(({ kind, lmsId }) => ({ kind, lmsId })) } });
  };
  return (
    <FormDialog title={title} submit={t.submit} action={pick} onSubmit={submit} onClose={onClose}>
      <Loaded query={query}>
        {({ canvasQuizzes }) => (
          <>
            <p className="muted">{canvasQuizzes.length > 0 ? t.how : t.none}</p>
            {canvasQuizzes.map((quiz) => (
              <Checkbox
                key={keyOf(quiz)}
                checked={chosen.includes(keyOf(quiz))}
                onChange={(on) =>
                  setChosen(on ? [...chosen, keyOf(quiz)] : chosen.filter((key) => key !== keyOf(quiz)))
                }
                label={
                  <>
                    {quiz.name} {quiz.kind === "CANVAS_NEW" && <Badge>{t.newQuiz}</Badge>}
                    {!quiz.hasAnswers && <Badge>{t.practice}</Badge>}
                  </>
                }
              />
            ))}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
