import { Download, Sprout } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useData, useViewer } from "../../api";
import { useCourse } from "../../app/course";
import { sum } from "../../charts/figure";
import { LevelBars } from "../../charts/level-bars";
import { QuestionMap } from "../../charts/question-map";
import { WrightMap } from "../../charts/wright-map";
import {
  Button,
  Card,
  Empty,
  Loaded,
  More,
  Note,
  Page,
  Segments,
  Select,
  ServerText,
  Stat,
  Stats,
} from "../../components";
import { count, dateTime, decimal, labelOf, number, percent, texts } from "../../i18n";
import { processes, questionTypes, reliabilityInWords, words } from "../../i18n/words";
import { TrainingOffer } from "../course/text-model";
import { ExportDialog } from "../export/export-dialog";
import { HowToExport } from "../import/how-to-export";
import { Attention } from "./attention";
import { type Overview, OverviewDocument } from "./operations";

const t = texts({
  title: ["Overview", "Überblick"],
  updated: [(time: string) => `Figures as of ${time}`, (time) => `Stand: ${time}`],
  export: ["Export", "Exportieren"],
  details: ["Detailed statistics", "Ausführliche Statistik"],
  empty: ["Start with a quiz that you have already given", "Beginnen Sie mit einem Test, den Sie schon gestellt haben"],
  emptyHow: [
    "Import its results, and you see how hard each question was and which ones need mending.",
    "Importieren Sie seine Ergebnisse, und Sie sehen, wie schwer jede Frage war und welche überarbeitet werden sollten.",
  ],
  import: ["Import files", "Dateien importieren"],
  write: ["Write a question", "Frage schreiben"],
  questions: ["Questions", "Fragen"],
  measured: [(n: string) => `${n} measured on students`, (n) => `${n} an Studierenden gemessen`],
  score: ["Expected score", "Erwartete Punkte"],
  scoreNote: ["on the average question", "bei einer mittleren Frage"],
  reliability: ["Reliability", "Reliabilität"],
  reliabilityNote: [
    (words: string) => `${words} at ranking students`,
    (words) => `${words} beim Vergleich der Studierenden`,
  ],
  roughNote: ["Too few questions to rank students well", "Zu wenige Fragen für einen sicheren Vergleich"],
  fit: ["Do the questions suit the class?", "Passen die Fragen zum Kurs?"],
  fitHow: [
    "A student has an even chance on the questions straight below them. Where no questions lie below, the quiz cannot tell students apart.",
    "Bei den Fragen direkt unter ihnen haben Studierende eine Chance von 50 %. Wo darunter keine Fragen liegen, kann der Test sie nicht unterscheiden.",
  ],
  scale: ["Group of linked questions", "Gruppe verbundener Fragen"],
  where: ["Where the hard questions are", "Wo die schweren Fragen liegen"],
  groupBy: ["Group by", "Gruppieren nach"],
  bloom: ["Bloom level", "Bloom-Stufe"],
  none: ["None", "Ohne"],
  notes: [
    (n: number) => `${count(n, "note", "notes")} on these figures`,
    (n) => `${count(n, "Hinweis", "Hinweise")} zu diesen Zahlen`,
  ],
});

export default function OverviewPage() {
  const { id, path } = useCourse();
  const { can } = useViewer();
  const [exporting, setExporting] = useState(false);
  const query = useData(OverviewDocument, { id, marks: can("MARK") });
  const course = query.data?.course;
  return (
    <Page
      title={t.title}
      lead={course?.calibration && t.updated(dateTime(course.calibration.createdAt))}
      actions={
        !!course?.questions.totalCount && (
          <>
            {course.calibration && (
              <Link className="button quiet" to={`${path}/statistics`}>
                {t.details}
              </Link>
            )}
            <Button onClick={() => setExporting(true)}>
              <Download /> {t.export}
            </Button>
          </>
        )
      }
    >
      <Loaded query={query}>
        {({ course }) => course && (course.questions.totalCount > 0 ? <Filled course={course} /> : <FirstSteps />)}
      </Loaded>
      {exporting && <ExportDialog onClose={() => setExporting(false)} />}
    </Page>
  );
}

function FirstSteps() {
  const { path } = useCourse();
  const actions = useViewer().can("QUESTIONS_IMPORT") && (
    <>
      <Link className="button primary" to={`${path}/import`}>
        {t.import}
      </Link>
      <Link className="button" to={`${path}/questions/new`}>
        {t.write}
      </Link>
    </>
  );
  return (
    <div className="columns">
      <Card>
        <Empty icon={Sprout} title={t.empty} action={actions}>
          {t.emptyHow}
        </Empty>
      </Card>
      <HowToExport />
    </div>
  );
}

function Filled({ course }: { course: Overview }) {
  const scales = (course.calibration?.scales ?? []).toSorted((a, b) => b.questionCount - a.questionCount);
  const [chosen, setChosen] = useState("");
  const scale = scales.find(({ name }) => name === chosen) ?? scales.at(0);
  const bins = course.wrightMap.filter((bin) => bin.scale === scale?.name);
  const rated = sum(course.types.flatMap(({ levelCounts }) => levelCounts));
  const lost = sum(course.types.map(({ levelCounts, errorRate }) => sum(levelCounts) * (errorRate ?? 0)));
  const warnings = course.calibration?.warnings ?? [];
  const failure = course.lastRun.nodes[0]?.error;
  const reliability = scale?.reliability;
  return (
    <>
      {failure && (
        <Note tone="bad">
          <ServerText>{failure.message}</ServerText>
        </Note>
      )}
      <TrainingOffer />
      <div className="columns">
        <Attention course={course} />
        <div className="stack">
          <Card>
            <Stats>
              <Stat
                label={t.questions}
                value={number(course.questions.totalCount)}
                note={t.measured(number(course.measured.totalCount))}
              />
              <Stat label={t.score} value={percent(rated > 0 ? 1 - lost / rated : null)} note={t.scoreNote} />
              <Stat
                label={t.reliability}
                value={decimal(reliability)}
                note={
                  reliability != null &&
                  (reliability < 0.7 ? t.roughNote : t.reliabilityNote(reliabilityInWords(reliability)))
                }
              />
            </Stats>
            {warnings.length > 0 && (
              <More label={t.notes(warnings.length)}>
                {warnings.map(({ message }, index) => (
                  <Note key={index}>
                    <ServerText>{message}</ServerText>
                  </Note>
                ))}
              </More>
            )}
          </Card>
          {bins.length > 0 && (
            <Card title={t.fit} lead={t.fitHow}>
              {scales.length > 1 && (
                <Select
                  aria-label={t.scale}
                  value={scale!.name}
                  onChange={setChosen}
                  options={scales.map(({ name, questionCount, studentCount }, at): [string, string] => [
                    name,
                    `${at + 1}: ${words.questionCount(questionCount)}, ${words.studentCount(studentCount)}`,
                  ])}
                />
              )}
              <WrightMap bins={bins} />
            </Card>
          )}
        </div>
      </div>
      <div className="columns">
        <Groups course={course} />
        <QuestionMap />
      </div>
    </>
  );
}

function Groups({ course }: { course: Overview }) {
  const list = `${useCourse().path}/questions`;
  const [by, setBy] = useState<"chapters" | "types" | "processes">(course.chapters.length > 1 ? "chapters" : "types");
  const heads = { chapters: words.chapter, types: words.type, processes: t.bloom };
  const bloomOrder = [...Object.keys(processes), null];
  const groups = course[by]
    .toSorted((a, b) =>
      by === "processes" ? bloomOrder.indexOf(a.key ?? null) - bloomOrder.indexOf(b.key ?? null) : 0,
    )
    .map(({ key, ...group }) => {
      if (!key) return { ...group, name: t.none };
      if (by === "chapters") return { ...group, name: key, to: `${list}?${new URLSearchParams({ chapter: key })}` };
      if (by === "types") return { ...group, name: labelOf(questionTypes, key), to: `${list}?type=${key}` };
      return { ...group, name: labelOf(processes, key) };
    });
  return (
    <Card title={t.where}>
      <Segments label={t.groupBy} value={by} options={heads} onChange={setBy} />
      <LevelBars head={heads[by]} groups={groups} />
    </Card>
  );
}
