import { Sparkles } from "lucide-react";
import { graphql, useData } from "../../api";
import { useCourse } from "../../app/course";
import { Card, Empty, Loaded } from "../../components";
import { useDebounced } from "../../components/use-debounced";
import type { QuestionDraftInput } from "../../generated/graphql";
import { texts } from "../../i18n";
import { levels, processes } from "../../i18n/words";
import { BloomSummary } from "../question/bloom";
import { DifficultySummary, Sources } from "../question/evidence";
import { LevelChances, Reasons } from "../question/reasons";

const t = texts({
  title: ["How hard will it be?", "Wie schwer wird sie?"],
  waiting: ["Start typing", "Schreiben Sie los"],
  waitingWhy: [
    "A prediction appears here and follows each change.",
    "Hier erscheint eine Vorhersage, die jeder Änderung folgt.",
  ],
  bloom: ["The thinking it asks for", "Verlangte Denkleistung"],
});

const Predict = graphql(`
  query Predict($courseId: ID!, $draft: QuestionDraftInput!) {
    difficultyPredictions(courseId: $courseId, drafts: [$draft]) {
      difficulty {
        ...DifficultyParts
      }
      prediction {
        levelProbabilities
      }
      reasons {
        ...ReasonParts
      }
      sources {
        source
        shift
      }
      bloom {
        ...BloomParts
      }
    }
  }
`);

export function Prediction({ draft: typed }: { draft: QuestionDraftInput }) {
  const draft = useDebounced(typed, 250);
  const written = !!(draft.text ?? draft.html)?.trim();
  const query = useData(Predict, { courseId: useCourse().id, draft }, { enabled: written, keepPrevious: true });
  if (!written)
    return (
      <Card title={t.title}>
        <Empty icon={Sparkles} title={t.waiting}>
          {t.waitingWhy}
        </Empty>
      </Card>
    );
  return (
    <div className="stack">
      <Loaded query={query}>
        {({ difficultyPredictions: [{ difficulty, prediction, reasons, sources, bloom }] }) => (
          <>
            <p className="unseen" role="status">
              {levels[difficulty.level]}, {bloom && processes[bloom.process]}
            </p>
            <Card title={t.title}>
              <DifficultySummary difficulty={difficulty} />
              <Sources sources={sources} />
              {prediction && difficulty.basis !== "UNINFORMED" && (
                <LevelChances chances={prediction.levelProbabilities} />
              )}
            </Card>
            <Reasons reasons={reasons} />
            {bloom && (
              <Card title={t.bloom}>
                <BloomSummary bloom={bloom} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
