import { Table } from "../components";
import { decimal, number, percent, texts } from "../i18n";
import { Canvas, extent, Figure, linear } from "./figure";

const t = texts({
  label: [
    "The share of the marks earned, from weaker to stronger students",
    "Anteil der erreichten Punkte, von schwächeren zu stärkeren Studierenden",
  ],
  weaker: ["← Weaker students", "← Schwächere"],
  stronger: ["Stronger →", "Stärkere →"],
  observed: ["Your class, in groups", "Ihr Kurs, in Gruppen"],
  expected: ["A sound question this hard", "Eine gute Frage dieser Schwierigkeit"],
  ability: ["Ability (logits)", "Fähigkeit (Logits)"],
  students: ["Students", "Studierende"],
});

interface Measure {
  steps: number[];
  credits: number[];
}
interface Group {
  ability: number;
  share: number;
  count: number;
}

/** The share of the marks that the partial credit model expects at this ability. */
function expectedShare({ steps, credits }: Measure, ability: number): number {
  const logs = steps.reduce((sums, step) => [...sums, sums.at(-1)! + ability - step], [0]);
  const odds = logs.map((log) => Math.exp(log - Math.max(...logs)));
  return odds.reduce((sum, own, score) => sum + own * credits[score], 0) / odds.reduce((sum, own) => sum + own);
}

const HEIGHT = 230;
const LEFT = 42;
const SEGMENTS = 40;

export function SuccessCurve({ measure, groups }: { measure: Measure; groups: Group[] }) {
  const [lowest, highest] = extent(groups.map(({ ability }) => ability));
  const [from, to] = [lowest - 0.75, highest + 0.75];
  const y = linear([0, 1], [HEIGHT - 30, 10]);
  const table = (
    <Table
      label={t.label}
      rows={groups}
      columns={[
        { head: t.ability, cell: ({ ability }) => decimal(ability) },
        { head: t.students, kind: "number", cell: ({ count }) => number(count) },
        { head: t.observed, kind: "number", cell: ({ share }) => percent(share) },
        { head: t.expected, kind: "number", cell: ({ ability }) => percent(expectedShare(measure, ability)) },
      ]}
    />
  );
  return (
    <Figure table={table}>
      <Canvas label={t.label} height={HEIGHT}>
        {(width) => {
          const x = linear([from, to], [LEFT, width]);
          const abilities = Array.from({ length: SEGMENTS + 1 }, (_, at) => from + ((to - from) * at) / SEGMENTS);
          return (
            <>
              {[0, 0.5, 1].map((share) => (
                <g key={share} transform={`translate(0 ${y(share)})`}>
                  <line className={share === 0 ? "axis" : "grid"} x1={LEFT} x2={width} />
                  <text x={LEFT - 8} y="4" textAnchor="end">
                    {percent(share)}
                  </text>
                </g>
              ))}
              <polyline
                className="model"
                points={abilities.map((ability) => `${x(ability)},${y(expectedShare(measure, ability))}`).join(" ")}
              />
              <polyline
                className="observed"
                points={groups.map(({ ability, share }) => `${x(ability)},${y(share)}`).join(" ")}
              />
              {groups.map(({ ability, share, count }, at) => (
                <circle key={at} className="mark dot accent" cx={x(ability)} cy={y(share)} r="6">
                  <title>{`${percent(share)} (${count})`}</title>
                </circle>
              ))}
              <text x={LEFT} y={HEIGHT - 6}>
                {t.weaker}
              </text>
              <text x={width} y={HEIGHT - 6} textAnchor="end">
                {t.stronger}
              </text>
            </>
          );
        }}
      </Canvas>
      <ul className="legend">
        <li>
          <span className="swatch round accent" /> {t.observed}
        </li>
        <li>
          <span className="swatch line" /> {t.expected}
        </li>
      </ul>
    </Figure>
  );
}
