import { graphql, useData } from "../../api";
import { DifficultyCell } from "../../charts/difficulty";
import { Card, Facts, More } from "../../components";
import { QuestionLink } from "../../components/question-link";
import type { ReasonPartsFragment } from "../../generated/graphql";
import { percent, texts } from "../../i18n";
import { levels } from "../../i18n/words";

const t = texts({
  title: ["Compare it with", "Zum Vergleich"],
  similar: ["Questions worded like it", "Ähnlich formulierte Fragen"],
  confusable: ["Options that are easily confused", "Leicht zu verwechselnde Optionen"],
  pair: [
    (distractor: string, key: string) => `“${distractor}” is close to the key “${key}”.`,
    (distractor, key) => `„${distractor}“ ähnelt der richtigen Antwort „${key}“.`,
  ],
  chances: ["Each level’s chance, from the text alone", "Wahrscheinlichkeit jeder Stufe, allein nach dem Text"],
});

graphql(`
  fragment ReasonParts on PredictionReasons {
    similarQuestions {
      question {
        id
        name
        text
        difficulty {
          ...DifficultyParts
        }
      }
    }
    confusableOptions {
      key
      distractor
    }
  }
`);
const Saved = graphql(`
  query SavedReasons($id: ID!) {
    question(id: $id) {
      predictionReasons {
        ...ReasonParts
      }
    }
  }
`);

export function LevelChances({ chances }: { chances: number[] }) {
  return (
    <More label={t.chances}>
      <Facts rows={chances.map((chance, at) => [levels[at + 1], percent(chance)])} />
    </More>
  );
}

export function Reasons({ reasons: { similarQuestions, confusableOptions } }: { reasons: ReasonPartsFragment }) {
  if (similarQuestions.length + confusableOptions.length === 0) return null;
  return (
    <Card title={t.title}>
      {similarQuestions.length > 0 && (
        <div className="stack tight">
          <h3>{t.similar}</h3>
          <ul className="list">
            {similarQuestions.map(({ question }) => (
              <li key={question.id} className="stack tight">
                <QuestionLink question={question} />
                <DifficultyCell difficulty={question.difficulty} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {confusableOptions.length > 0 && (
        <div className="stack tight">
          <h3>{t.confusable}</h3>
          {confusableOptions.map(({ key, distractor }, at) => (
            <p key={at}>{t.pair(distractor, key)}</p>
          ))}
        </div>
      )}
    </Card>
  );
}

/** Asked for apart, so that the rest of the page does not wait for the encoder. */
export function SavedReasons({ id }: { id: string }) {
  const reasons = useData(Saved, { id }).data?.question?.predictionReasons;
  return reasons ? <Reasons reasons={reasons} /> : null;
}
