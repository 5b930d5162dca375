import { type Difficulty, DifficultyBar, DifficultyCell } from "../../charts/difficulty";
import { Card, Facts, More, Note, ServerText } from "../../components";
import { dateTime, decimal, labelOf, percent, texts } from "../../i18n";
import { bases, evidenceSources, levels, words } from "../../i18n/words";
import type { Question } from "./operations";

const t = texts({
  expected: [
    (share: string) => `Your class can expect about ${share} of the marks.`,
    (share) => `Ihr Kurs kann etwa ${share} der Punkte erwarten.`,
  ],
  MEASURED: [(answers: string) => `Measured on ${answers}.`, (answers) => `Gemessen an ${answers}.`],
  PREDICTED: [
    "This is a rough prediction until students answer.",
    "Das ist eine grobe Vorhersage, bis Antworten vorliegen.",
  ],
  STATED: ["This is what its file stated.", "So stand es in der Datei."],
  UNINFORMED: [
    "There is too little to go on. Predictions sharpen as your course collects results.",
    "Dafür ist noch zu wenig bekannt. Vorhersagen werden genauer, je mehr Ergebnisse Ihr Kurs sammelt.",
  ],
  easier: ["Easier", "Leichter"],
  harder: ["Harder", "Schwerer"],
  why: ["What this rests on", "Worauf das beruht"],
  neutral: ["Little effect", "Kaum Einfluss"],
  history: ["How it has moved", "Verlauf"],
  statistics: ["The statistics", "Die Kennzahlen"],
  logit: ["Rasch difficulty (logits)", "Rasch-Schwierigkeit (Logits)"],
  interval: ["95% interval", "95-%-Intervall"],
  facility: ["Share of the marks earned", "Anteil erreichter Punkte"],
  itemRest: ["Item–rest correlation", "Trennschärfe"],
  similarity: ["Likeness of the answers", "Ähnlichkeit der Antworten"],
  against: [
    (own: string, others: string) => `${own} succeed; ${others} of like others`,
    (own, others) => `${own} Erfolg; ${others} bei Vergleichbaren`,
  ],
});

/** A smaller shift, in logits, is not worth an arrow. */
const SLIGHT = 0.1;

export function DifficultySummary({ difficulty, responses = 0 }: { difficulty: Difficulty; responses?: number }) {
  const { basis, level, errorRate } = difficulty;
  return (
    <div className="stack tight">
      <p className="row between">
        <span className="stat-value">{basis === "UNINFORMED" ? bases[basis] : levels[level]}</span>
        {basis !== "UNINFORMED" && <span className="badge">{bases[basis]}</span>}
      </p>
      <div aria-hidden="true">
        <DifficultyBar difficulty={difficulty} />
        <p className="row between muted small">
          <span>{t.easier}</span>
          <span>{t.harder}</span>
        </p>
      </div>
      <p>
        {basis !== "UNINFORMED" && t.expected(percent(1 - errorRate))}{" "}
        <span className="muted">{basis === "MEASURED" ? t.MEASURED(words.answerCount(responses)) : t[basis]}</span>
      </p>
    </div>
  );
}

export function Sources({ sources }: { sources: { source: string; shift: number }[] }) {
  if (sources.length === 0) return null;
  const largest = Math.max(1, ...sources.map(({ shift }) => Math.abs(shift)));
  return (
    <div className="stack tight">
      <h3>{t.why}</h3>
      <Facts
        rows={sources.map(({ source, shift }) => [
          labelOf(evidenceSources, source),
          Math.abs(shift) < SLIGHT ? (
            <span className="muted nowrap">{t.neutral}</span>
          ) : (
            <span className="shift" title={decimal(shift)}>
              <span
                className={shift > 0 ? "level-4" : "level-1"}
                style={{ width: `${(3 * Math.abs(shift)) / largest}rem` }}
              />
              {shift > 0 ? t.harder : t.easier}
            </span>
          ),
        ])}
      />
    </div>
  );
}

export function DifficultyCard({ question }: { question: Question }) {
  const { difficulty, statistics, answerVariation } = question;
  if (!difficulty)
    return (
      <Card title={words.difficulty}>
        <DifficultyCell difficulty={null} />
      </Card>
    );
  // Most calibrations leave a question where it was.
  const history = question.estimates.nodes.filter(({ difficulty, responseCount }, at, all) => {
    const earlier = all.at(at + 1);
    return earlier?.responseCount !== responseCount || Math.abs(earlier.difficulty.logit - difficulty.logit) >= SLIGHT;
  });
  return (
    <Card title={words.difficulty}>
      <DifficultySummary difficulty={difficulty} responses={statistics?.responses} />
      {statistics?.notes.map(({ message }) => (
        <Note key={message}>
          <ServerText>{message}</ServerText>
        </Note>
      ))}
      <Sources sources={question.difficultySources} />
      <div className="stack tight">
        <More label={t.history}>
          <ol className="list small">
            {history.map(({ createdAt, responseCount, difficulty }, at) => (
              <li key={at} className="stack tight">
                <span className="muted">
                  {dateTime(createdAt)} · {words.answerCount(responseCount)}
                </span>
                <DifficultyCell difficulty={difficulty} />
              </li>
            ))}
          </ol>
        </More>
        <More label={t.statistics}>
          <Facts
            rows={[
              [t.logit, decimal(difficulty.logit)],
              [t.interval, `${decimal(difficulty.low)} … ${decimal(difficulty.high)}`],
              statistics && [t.facility, percent(statistics.facility)],
              statistics && [t.itemRest, decimal(statistics.itemRest)],
              statistics && ["Infit · Outfit", `${decimal(statistics.infit)} · ${decimal(statistics.outfit)}`],
              answerVariation && [t.similarity, decimal(answerVariation.similarity)],
              ...[...(statistics?.sections ?? []), ...(statistics?.sittings ?? [])].map(
                ({ group, successRate, othersSuccessRate }): [string, string] => [
                  group,
                  t.against(percent(successRate), percent(othersSuccessRate)),
                ],
              ),
            ]}
          />
        </More>
      </div>
    </Card>
  );
}
