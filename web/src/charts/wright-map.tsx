import { Table } from "../components";
import { decimal, number, texts } from "../i18n";
import { levels, words } from "../i18n/words";
import { Canvas, extent, Figure, LevelKey, linear, sum } from "./figure";

const t = texts({
  label: [
    "Students by ability, above questions by difficulty",
    "Studierende nach Fähigkeit, darunter Fragen nach Schwierigkeit",
  ],
  students: ["Students", "Studierende"],
  questions: ["Questions", "Fragen"],
  weaker: ["← Weaker students", "← Schwächere"],
  stronger: ["Stronger →", "Stärkere →"],
  easier: ["← Easier questions", "← Leichtere Fragen"],
  harder: ["Harder →", "Schwerere →"],
  logit: ["Place on the scale (logits)", "Lage auf der Skala (Logits)"],
});

interface Bin {
  logit: number;
  studentCount: number;
  levelCounts: number[];
}

const BIN_LOGITS = 0.5;
const HEIGHT = 300;
const AXIS = HEIGHT / 2;
const TALLEST = AXIS - 42;

export function WrightMap({ bins }: { bins: Bin[] }) {
  const [low, high] = extent(bins.map(({ logit }) => logit));
  const up = linear([0, Math.max(1, ...bins.map(({ studentCount }) => studentCount))], [0, TALLEST]);
  const down = linear([0, Math.max(1, ...bins.map(({ levelCounts }) => sum(levelCounts)))], [0, TALLEST]);
  const table = (
    <Table
      label={t.label}
      rows={bins}
      columns={[
        { head: t.logit, cell: ({ logit }) => decimal(logit, 1) },
        { head: t.students, kind: "number", cell: ({ studentCount }) => number(studentCount) },
        { head: t.questions, kind: "number", cell: ({ levelCounts }) => number(sum(levelCounts)) },
      ]}
    />
  );
  return (
    <Figure table={table}>
      <Canvas label={t.label} height={HEIGHT}>
        {(width) => {
          const x = linear([low - BIN_LOGITS, high + BIN_LOGITS], [0, width]);
          const step = x(BIN_LOGITS) - x(0);
          const bar = Math.min(step * 0.86, 56);
          return (
            <>
              <text x="0" y="12">
                {t.weaker}
              </text>
              <text x={width} y="12" textAnchor="end">
                {t.stronger}
              </text>
              <text x="0" y={HEIGHT - 4}>
                {t.easier}
              </text>
              <text x={width} y={HEIGHT - 4} textAnchor="end">
                {t.harder}
              </text>
              <line className="axis" x1="0" x2={width} y1={AXIS} y2={AXIS} />
              {bins.map(({ logit, studentCount, levelCounts }) => (
                <g key={logit} transform={`translate(${x(logit)} ${AXIS})`}>
                  {studentCount > 0 && (
                    <>
                      <rect
                        className="students"
                        x={-bar / 2}
                        y={-3 - up(studentCount)}
                        width={bar}
                        height={up(studentCount)}
                        rx="3"
                      >
                        <title>{words.studentCount(studentCount)}</title>
                      </rect>
                      {step > 8 * `${studentCount}`.length && (
                        <text y={-8 - up(studentCount)} textAnchor="middle">
                          {studentCount}
                        </text>
                      )}
                    </>
                  )}
                  {levelCounts.map(
                    (count, at) =>
                      count > 0 && (
                        <rect
                          key={at}
                          className={`mark level-${at + 1}`}
                          x={-bar / 2}
                          y={3 + down(sum(levelCounts.slice(0, at)))}
                          width={bar}
                          height={Math.max(1, down(count) - 1)}
                          rx="3"
                        >
                          <title>{`${levels[at + 1]}: ${words.questionCount(count)}`}</title>
                        </rect>
                      ),
                  )}
                  {sum(levelCounts) > 0 && step > 8 * `${sum(levelCounts)}`.length && (
                    <text y={17 + down(sum(levelCounts))} textAnchor="middle">
                      {sum(levelCounts)}
                    </text>
                  )}
                </g>
              ))}
            </>
          );
        }}
      </Canvas>
      <LevelKey />
    </Figure>
  );
}
