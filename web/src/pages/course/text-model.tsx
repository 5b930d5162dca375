import { graphql, useAction, useData, useViewer } from "../../api";
import { hasEnded } from "../../api/jobs";
import { useCourse } from "../../app/course";
import { Button, Card, ErrorNote, Facts, Note, ServerText } from "../../components";
import { dateTime, decimal, number, percent, texts } from "../../i18n";

const t = texts({
  title: ["Predictions for new questions", "Vorhersagen für neue Fragen"],
  how: [
    "The course learns from its measured questions. A newly trained model is used only if it predicts better.",
    "Der Kurs lernt aus seinen gemessenen Fragen. Ein neu trainiertes Modell wird nur verwendet, wenn es besser vorhersagt.",
  ],
  none: [
    "It can start once ten questions have a text and results.",
    "Das ist möglich, sobald zehn Fragen einen Text und Ergebnisse haben.",
  ],
  advised: [
    "Enough new questions have results to improve the predictions for those that have none. Training takes up to a few minutes, in the background.",
    "Genug neue Fragen haben Ergebnisse, um die Vorhersagen für die übrigen zu verbessern. Das Training dauert bis zu einigen Minuten und läuft im Hintergrund.",
  ],
  train: ["Train now", "Jetzt trainieren"],
  questions: ["Questions learned from", "Gelernte Fragen"],
  error: ["Typical error (logits)", "Typischer Fehler (Logits)"],
  baseline: ["The same for a blind guess", "Derselbe ohne Modell"],
  coverage: ["Inside the 95% interval", "Im 95-%-Intervall"],
  replaced: [
    (time: string) => `The model trained on ${time} was taken into use.`,
    (time) => `Das Modell vom ${time} wurde übernommen.`,
  ],
  kept: [
    (time: string) => `The model trained on ${time} did no better, so the earlier one stayed.`,
    (time) => `Das Modell vom ${time} war nicht besser, daher blieb das bisherige.`,
  ],
});

const TextModel = graphql(`
  query TextModel($id: ID!) {
    course(id: $id) {
      trainingAdvised
      difficultyModel {
        questionCount
        rmse
        baselineRmse
        coverage
      }
      latestTraining {
        finishedAt
        replaced
      }
      jobs(kind: TRAINING, first: 1) {
        nodes {
          ...JobState
        }
      }
    }
  }
`);
const Train = graphql(`
  mutation Train($courseId: ID!) {
    difficultyModelTrain(input: { courseId: $courseId }) {
      userErrors {
        code
        message
      }
    }
  }
`);

function useTextModel() {
  const { id } = useCourse();
  const course = useData(TextModel, { id }, { enabled: useViewer().can("CALIBRATE") }).data?.course;
  const train = useAction(Train);
  const job = course?.jobs.nodes.at(0);
  const busy = train.isPending || (!!job && !hasEnded(job));
  const button = (
    <Button disabled={busy} onClick={() => train.mutate({ courseId: id })}>
      {t.train}
    </Button>
  );
  return { course, busy, button, refusal: <ErrorNote error={train.error} />, failure: job?.error };
}

export function TrainingOffer() {
  const { course, busy, button, refusal } = useTextModel();
  if (!course?.trainingAdvised || busy) return null;
  return (
    <>
      <Note action={button}>{t.advised}</Note>
      {refusal}
    </>
  );
}

export function TextModelCard() {
  const { course, button, refusal, failure } = useTextModel();
  if (!course) return null;
  const { difficultyModel: model, latestTraining: run } = course;
  return (
    <Card title={t.title} lead={model ? t.how : `${t.how} ${t.none}`} actions={model && button}>
      {model && (
        <Facts
          rows={[
            [t.questions, number(model.questionCount)],
            [t.error, decimal(model.rmse)],
            [t.baseline, decimal(model.baselineRmse)],
            [t.coverage, percent(model.coverage)],
          ]}
        />
      )}
      {run && <p className="muted">{t[run.replaced ? "replaced" : "kept"](dateTime(run.finishedAt))}</p>}
      {failure && (
        <Note tone="bad">
          <ServerText>{failure.message}</ServerText>
        </Note>
      )}
      {refusal}
    </Card>
  );
}
