import { ChevronRight, CircleCheck, Hourglass, KeyRound, PenLine, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useCourse } from "../../app/course";
import { Card, Empty, ServerText } from "../../components";
import { questionTitle } from "../../components/question-link";
import { count, labelOf, number, texts } from "../../i18n";
import { flagTitles, withoutTitle } from "../../i18n/words";
import type { Overview } from "./operations";

const t = texts({
  title: ["Needs your attention", "Das sollten Sie prüfen"],
  toMark: [
    (n: number) => `${count(n, "answer awaits", "answers await")} a mark`,
    (n) => `${count(n, "Antwort wartet", "Antworten warten")} auf Bewertung`,
  ],
  all: [(n: string) => `All ${n} questions that need attention`, (n) => `Alle ${n} zu prüfenden Fragen`],
  fine: ["Nothing to fix", "Nichts zu tun"],
  fineWhy: ["No question shows signs of a fault.", "Keine Frage zeigt Anzeichen eines Fehlers."],
  early: ["No results yet", "Noch keine Ergebnisse"],
  earlyWhy: [
    "Faulty questions show up here once students have answered.",
    "Fehlerhafte Fragen erscheinen hier, sobald Antworten vorliegen.",
  ],
});

const SHOWN = 5;
/** The titles are listed from the most urgent flag to the least. */
const URGENCY = Object.keys(flagTitles);

export function Attention({ course }: { course: Overview }) {
  const { path } = useCourse();
  const byUrgency = (a: { code: string }, b: { code: string }): number =>
    URGENCY.indexOf(a.code) - URGENCY.indexOf(b.code);
  const flagged = course.flagged.nodes
    .map((question) => ({ question, ...question.flags.toSorted(byUrgency)[0] }))
    .sort(byUrgency)
    .slice(0, SHOWN);
  const unmarked = course.quizzes.nodes.filter(({ awaitingMarkCount }) => awaitingMarkCount);
  if (flagged.length + unmarked.length === 0) {
    return (
      <Card title={t.title}>
        {course.measured.totalCount > 0 ? (
          <Empty icon={CircleCheck} title={t.fine}>
            {t.fineWhy}
          </Empty>
        ) : (
          <Empty icon={Hourglass} title={t.early}>
            {t.earlyWhy}
          </Empty>
        )}
      </Card>
    );
  }
  return (
    <Card title={t.title}>
      <ul className="list attention">
        {flagged.map(({ question, code, reason }) => (
          <Item
            key={question.id}
            to={`${path}/questions/${question.id}`}
            tone={code === "MISKEY" ? "bad" : "warn"}
            icon={code === "MISKEY" ? <KeyRound /> : <TriangleAlert />}
            title={labelOf(flagTitles, code)}
            subject={questionTitle(question)}
          >
            <ServerText>{withoutTitle(code, reason)}</ServerText>
          </Item>
        ))}
        {unmarked.map(({ id, name, awaitingMarkCount }) => (
          <Item
            key={id}
            to={`${path}/marking/${id}`}
            tone="accent"
            icon={<PenLine />}
            title={t.toMark(awaitingMarkCount!)}
            subject={name}
          />
        ))}
      </ul>
      {course.flagged.totalCount > SHOWN && (
        <Link to={`${path}/questions?show=flagged`}>{t.all(number(course.flagged.totalCount))}</Link>
      )}
    </Card>
  );
}

interface ItemProps {
  to: string;
  tone: string;
  icon: ReactNode;
  title: string;
  subject: string;
  children?: ReactNode;
}

function Item({ to, tone, icon, title, subject, children }: ItemProps) {
  return (
    <li>
      <span className={`badge ${tone}`}>{icon}</span>
      <div>
        <Link className="title-link" to={to}>
          {title} <span className="muted">· {subject}</span>
        </Link>
        {children && <p className="muted small clamp">{children}</p>}
      </div>
      <ChevronRight className="muted" />
    </li>
  );
}
