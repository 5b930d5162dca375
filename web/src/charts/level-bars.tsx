import { Link } from "react-router";
import { Table } from "../components";
import { number, percent, texts } from "../i18n";
import { levels, words } from "../i18n/words";
import { Figure, LevelKey, sum } from "./figure";

const t = texts({ expected: ["Expected score", "Erwartete Punkte"] });

export interface LevelGroup {
  name: string;
  to?: string;
  questionCount: number;
  levelCounts: number[];
  errorRate?: number | null;
}

/** Each group's questions, stacked by level (Wu et al. 2020, figures 2a and 3a). */
export function LevelBars({ head, groups }: { head: string; groups: LevelGroup[] }) {
  const largest = Math.max(...groups.map(({ questionCount }) => questionCount));
  const table = (
    <Table
      label={head}
      rows={groups}
      columns={[
        { head, cell: ({ name }) => name },
        ...Object.values(levels).map((level, at) => ({
          head: level,
          kind: "number" as const,
          cell: ({ levelCounts }: LevelGroup) => number(levelCounts[at]),
        })),
        {
          head: t.expected,
          kind: "number",
          cell: ({ errorRate }) => percent(errorRate == null ? null : 1 - errorRate),
        },
      ]}
    />
  );
  return (
    <Figure table={table}>
      <ul className="chart level-bars">
        {groups.map(({ name, to, questionCount, levelCounts }, index) => (
          <li key={index}>
            {to ? (
              <Link className="title-link" to={to}>
                {name}
              </Link>
            ) : (
              <span>{name}</span>
            )}
            <span className="bars" aria-hidden="true">
              {[...levelCounts, questionCount - sum(levelCounts)].map(
                (count, at) =>
                  count > 0 && (
                    <span
                      key={at}
                      className={`level-${at + 1}`}
                      style={{ width: `${(100 * count) / largest}%` }}
                      title={`${levels[at + 1] ?? "?"}: ${words.questionCount(count)}`}
                    />
                  ),
              )}
            </span>
            <span className="muted">{number(questionCount)}</span>
          </li>
        ))}
      </ul>
      <LevelKey />
    </Figure>
  );
}
