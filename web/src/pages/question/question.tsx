import { Pencil } from "lucide-react";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { useData, useViewer } from "../../api";
import { useCourse } from "../../app/course";
import { SuccessCurve } from "../../charts/success-curve";
import { Badge, Card, Loaded, NotFound, Page } from "../../components";
import { questionTitle } from "../../components/question-link";
import { texts } from "../../i18n";
import { questionTypes, words } from "../../i18n/words";
import { BloomCard } from "./bloom";
import { Content } from "./content";
import { DifficultyCard } from "./evidence";
import { Flags } from "./flags";
import { type Question, QuestionDocument } from "./operations";
import { SavedReasons } from "./reasons";
import { NearMisses, Rescored } from "./rescoring";
import { type Remedy, RemedyDialog, RemedyList } from "./remedies";

const t = texts({
  back: ["Questions", "Fragen"],
  excluded: ["Left out of the statistics", "Aus der Statistik ausgenommen"],
  curve: ["Do stronger students do better?", "Schneiden Stärkere besser ab?"],
  curveHow: [
    "On a sound question, the points climb from left to right.",
    "Bei einer guten Frage steigen die Punkte von links nach rechts.",
  ],
});

export default function QuestionPage() {
  const query = useData(QuestionDocument, { id: useParams().id!, students: useViewer().can("STUDENTS_READ") });
  return <Loaded query={query}>{({ question }) => (question ? <Found question={question} /> : <NotFound />)}</Loaded>;
}

function Found({ question }: { question: Question }) {
  const { path } = useCourse();
  const { can } = useViewer();
  const [remedy, setRemedy] = useState<Remedy | null>(null);
  const { type, chapter, maxScore, excluded, statistics } = question;
  return (
    <Page
      title={question.name || (question.text.length > 60 ? words.question : questionTitle(question))}
      back={{ to: `${path}/questions`, label: t.back }}
      lead={
        <span className="row">
          {[questionTypes[type], chapter, words.markCount(maxScore)].filter(Boolean).join(" · ")}{" "}
          {excluded && <Badge tone="warn">{t.excluded}</Badge>}
        </span>
      }
      actions={
        can("QUESTIONS_WRITE") && (
          <Link className="button" to="edit">
            <Pencil /> {words.edit}
          </Link>
        )
      }
    >
      <Flags question={question} onRemedy={setRemedy} />
      <div className="with-side">
        <div className="stack">
          <Content question={question} />
          {question.difficulty?.basis !== "MEASURED" && <SavedReasons id={question.id} />}
          <NearMisses question={question} />
          {statistics?.measure && statistics.abilityGroups.length > 1 && (
            <Card title={t.curve} lead={t.curveHow}>
              <SuccessCurve measure={statistics.measure} groups={statistics.abilityGroups} />
            </Card>
          )}
          <Rescored question={question} />
        </div>
        <div className="stack">
          <DifficultyCard question={question} />
          <BloomCard question={question} />
          <RemedyList question={question} onRemedy={setRemedy} />
        </div>
      </div>
      {remedy && <RemedyDialog question={question} remedy={remedy} onClose={() => setRemedy(null)} />}
    </Page>
  );
}
