import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { graphql, useData } from "../api";
import { useCourse } from "../app/course";
import { Card, Loaded, Table } from "../components";
import { questionTitle } from "../components/question-link";
import { decimal, texts } from "../i18n";
import { levels, words } from "../i18n/words";
import { Canvas, extent, Figure, LevelKey, linear } from "./figure";

const t = texts({
  title: ["Questions by topic", "Fragen nach Thema"],
  meaning: [
    "Questions that ask about like things lie close. A dark cluster is a hard topic.",
    "Inhaltlich ähnliche Fragen liegen nah beieinander. Eine dunkle Gruppe ist ein schweres Thema.",
  ],
  words: [
    "Questions that share words lie close. A dark cluster is a hard topic.",
    "Fragen mit gemeinsamen Wörtern liegen nah beieinander. Eine dunkle Gruppe ist ein schweres Thema.",
  ],
  few: ["It takes three questions with a text to draw this.", "Dafür braucht es drei Fragen mit Text."],
});

const Points = graphql(`
  query QuestionMap($id: ID!) {
    questionMap(courseId: $id) {
      byMeaning
      points {
        x
        y
        question {
          id
          name
          text
          difficulty {
            level
            basis
          }
        }
      }
    }
  }
`);

const HEIGHT = 230;
const MARGIN = 14;
/** The room that a label takes, in pixels. */
const LETTER = 6.4;
const LINE = 14;

/** Labels as many points as have room for one, the hardest first. */
function labelled<Point extends { x: number; y: number; title: string; level: number }>(
  points: Point[],
  width: number,
): Set<Point> {
  const taken = points.map(({ x, y }) => ({ left: x - 5, right: x + 5, y }));
  const chosen = new Set<Point>();
  for (const point of points.toSorted((a, b) => b.level - a.level)) {
    const box = { left: point.x + 8, right: point.x + 12 + point.title.length * LETTER, y: point.y };
    if (
      box.right > width ||
      taken.some(({ left, right, y }) => Math.abs(y - box.y) < LINE && left < box.right && box.left < right)
    )
      continue;
    taken.push(box);
    chosen.add(point);
  }
  return chosen;
}

export function QuestionMap() {
  const { id, path } = useCourse();
  const navigate = useNavigate();
  const query = useData(Points, { id });
  const [pointedAt, setPointedAt] = useState<string | null>(null);
  return (
    <Card title={t.title} lead={query.data?.questionMap.byMeaning === false ? t.words : t.meaning}>
      <Loaded query={query}>
        {({ questionMap }) => {
          if (questionMap.points.length < 3) return <p className="muted">{t.few}</p>;
          const points = questionMap.points.map(({ x, y, question }) => ({
            x,
            y,
            id: question.id,
            title: questionTitle(question),
            level: question.difficulty && question.difficulty.basis !== "UNINFORMED" ? question.difficulty.level : 0,
          }));
          const table = (
            <Table
              label={t.title}
              rows={points.toSorted((a, b) => a.x - b.x)}
              columns={[
                { head: words.question, cell: ({ id, title }) => <Link to={`${path}/questions/${id}`}>{title}</Link> },
                { head: words.difficulty, cell: ({ level }) => levels[level] ?? "–" },
                { head: "x", kind: "number", cell: ({ x }) => decimal(x) },
                { head: "y", kind: "number", cell: ({ y }) => decimal(y) },
              ]}
            />
          );
          return (
            <Figure table={table}>
              <Canvas label={t.title} height={HEIGHT}>
                {(width) => {
                  const x = linear(extent(points.map(({ x }) => x)), [MARGIN, width - MARGIN]);
                  const y = linear(extent(points.map(({ y }) => y)), [HEIGHT - MARGIN, MARGIN]);
                  const placed = points.map((point) => ({ ...point, x: x(point.x), y: y(point.y) }));
                  const named = labelled(placed, width);
                  const pointed = placed.find(({ id }) => id === pointedAt);
                  return (
                    <>
                      {placed.map((point) => (
                        <g key={point.id} transform={`translate(${point.x} ${point.y})`}>
                          {!pointed && named.has(point) && (
                            <text x="9" y="4">
                              {point.title}
                            </text>
                          )}
                          <circle
                            className={`mark dot level-${point.level}`}
                            r="6"
                            onPointerEnter={() => setPointedAt(point.id)}
                            onPointerLeave={() => setPointedAt(null)}
                            onClick={() => navigate(`${path}/questions/${point.id}`)}
                          />
                        </g>
                      ))}
                      {pointed && (
                        <text
                          className="callout"
                          x={pointed.x + (pointed.x > width / 2 ? -10 : 10)}
                          y={pointed.y + 4}
                          textAnchor={pointed.x > width / 2 ? "end" : "start"}
                        >
                          {pointed.title}
                        </text>
                      )}
                    </>
                  );
                }}
              </Canvas>
              <LevelKey />
            </Figure>
          );
        }}
      </Loaded>
    </Card>
  );
}
