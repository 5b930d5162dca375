import { graphql } from "../api";
import { useCourse } from "../app/course";
import type { DifficultyPartsFragment } from "../generated/graphql";
import { texts } from "../i18n";
import { bases, levels } from "../i18n/words";

graphql(`
  fragment DifficultyParts on Difficulty {
    logit
    low
    high
    errorRate
    level
    basis
    scale
  }
`);

const t = texts({
  key: [
    "Further right is harder. The line shows how sure we are: the shorter, the surer.",
    "Weiter rechts heißt schwerer. Je kürzer die Linie, desto sicherer die Schätzung.",
  ],
  pending: ["Being worked out", "Wird berechnet"],
});

export type Difficulty = DifficultyPartsFragment;
export interface Interval {
  logit: number;
  low: number;
  high: number;
}

/** The bar spans this many logits on each side of the class's average. */
const REACH = 4.5;

/** The average ability on a scale. Measuring from it puts unlinked scales on roughly the same footing. */
export function useClassAverage(): (scale: string | null | undefined) => number {
  const scales = useCourse().calibration?.scales;
  return (scale) => scales?.find(({ name }) => name === scale)?.population.mean ?? 0;
}

interface IntervalBarProps {
  interval: Interval;
  centre: number;
  level?: number;
  measured?: boolean;
}

/** Measured is solid; anything else is hollow and dotted. The words beside it say the same. */
export function IntervalBar({ interval: { logit, low, high }, centre, level = 2, measured = true }: IntervalBarProps) {
  const x = (value: number): string => `${50 + 50 * Math.max(-1, Math.min(1, (value - centre) / REACH))}%`;
  return (
    <svg className={`interval level-${level} ${measured ? "" : "unmeasured"}`} aria-hidden="true">
      <line className="track" x1="0" x2="100%" y1="50%" y2="50%" />
      <line className="tick" x1="50%" x2="50%" y1="10%" y2="90%" />
      <line className="range" x1={x(low)} x2={x(high)} y1="50%" y2="50%" />
      <circle className="point" cx={x(logit)} cy="50%" r="4" />
    </svg>
  );
}

export function DifficultyBar({ difficulty }: { difficulty: Difficulty }) {
  const centre = useClassAverage()(difficulty.scale);
  return (
    <IntervalBar
      interval={difficulty}
      centre={centre}
      level={difficulty.level}
      measured={difficulty.basis === "MEASURED"}
    />
  );
}

export function DifficultyCell({ difficulty }: { difficulty: Difficulty | null | undefined }) {
  if (!difficulty) return <span className="muted">{t.pending}</span>;
  const { level, basis } = difficulty;
  return (
    <div className="difficulty">
      {basis === "UNINFORMED" ? (
        <span className="muted">{bases[basis]}</span>
      ) : (
        <span>
          <strong>{levels[level]}</strong> <small>{bases[basis]}</small>
        </span>
      )}
      <DifficultyBar difficulty={difficulty} />
    </div>
  );
}

export function DifficultyKey() {
  const interval = { logit: 0, low: -3.5, high: 3.5 };
  return (
    <ul className="legend">
      <li>
        <IntervalBar interval={interval} centre={0} level={3} /> {bases.MEASURED}
      </li>
      <li>
        <IntervalBar interval={interval} centre={0} level={3} measured={false} /> {bases.PREDICTED}
      </li>
      <li>{t.key}</li>
    </ul>
  );
}
