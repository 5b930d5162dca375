import { sum } from "../../charts/figure";
import { Card, Progress, Stat, Stats } from "../../components";
import { number, percent, texts } from "../../i18n";
import type { Marking } from "./operations";

const t = texts({
  title: ["Progress", "Fortschritt"],
  left: ["Left to mark", "Noch offen"],
  of: [(n: string) => `of ${n} answers`, (n) => `von ${n} Antworten`],
  agreement: ["Agrees with you", "Übereinstimmung"],
  checks: [
    (agreed: number, checks: number, low: string, high: string) =>
      `in ${agreed} of ${checks} spot checks; likely ${low} to ${high}`,
    (agreed, checks, low, high) => `in ${agreed} von ${checks} Stichproben; wohl ${low} bis ${high}`,
  ],
  unmeasured: ["no spot checks yet", "noch keine Stichproben"],
  MARK: [
    "Keep going: you are shown the answers that Itemwise learns most from.",
    "Machen Sie weiter: Sie sehen die Antworten, aus denen Itemwise am meisten lernt.",
  ],
  SPOT_CHECK: [
    "Now come spot checks, which measure how far the suggestions can be trusted.",
    "Jetzt folgen Stichproben. Sie messen, wie verlässlich die Vorschläge sind.",
  ],
  APPROVE: [
    "You can stop here, and approve the remaining suggestions.",
    "Sie können hier aufhören und die übrigen Vorschläge freigeben.",
  ],
  DONE: ["Nothing is left.", "Es ist nichts mehr offen."],
});

export function MarkingProgress({ marking: { questions, awaitingCount, agreement, advice } }: { marking: Marking }) {
  const total = sum(questions.map(({ answerCount }) => answerCount));
  const { agreed, checks, low, high } = agreement;
  if (total === 0) return null;
  return (
    <Card title={t.title}>
      <Progress label={t.title} value={1 - awaitingCount / total} />
      <Stats>
        <Stat label={t.left} value={number(awaitingCount)} note={t.of(number(total))} />
        <Stat
          label={t.agreement}
          value={percent(checks > 0 ? agreed / checks : null)}
          note={checks > 0 ? t.checks(agreed, checks, percent(low), percent(high)) : t.unmeasured}
        />
      </Stats>
      <p>{t[advice.action]}</p>
    </Card>
  );
}
