import { useState } from "react";
import { useAction, useData, useViewer } from "../api";
import { useCourse } from "../app/course";
import { Badge, Button, Card, Checkbox, ErrorNote, Note, ServerText } from "../components";
import { JobProgress } from "../components/job-progress";
import type { NativeQuizzesQuery } from "../generated/graphql";
import { dateTime, texts } from "../i18n";
import { CanvasConnect, CanvasDisconnect, ConnectionSync, ConnectorAllow, NativeQuizzes } from "./operations";
import { PickQuizzes } from "./pick-quizzes";

type Connection = NonNullable<NonNullable<NativeQuizzesQuery["course"]>["nativeQuizzes"]>;

const t = texts({
  title: [(lms: string) => `Connection to ${lms}`, (lms: string) => `Verbindung mit ${lms}`],
  lead: [
    "Your quizzes come in without files, and the marks that you approve go back.",
    "Ihre Tests kommen ohne Dateien herein, und freigegebene Bewertungen gehen zurück.",
  ],
  allow: ["Allow the Moodle plugin into this course", "Dem Moodle-Plugin den Zugang zu diesem Kurs erlauben"],
  optIn: [
    "In your Moodle course, choose More, then Itemwise connection. If that is missing, ask Moodle's admin to install the plugin.",
    "Wählen Sie in Ihrem Moodle-Kurs „Mehr“, dann „Itemwise connection“. Fehlt der Eintrag, muss die Moodle-Administration das Plugin installieren.",
  ],
  asking: ["Moodle is ready, and waits for you to allow it.", "Moodle ist bereit und wartet auf Ihre Erlaubnis."],
  contact: [
    (time: string) => `Moodle was last in touch: ${time}`,
    (time: string) => `Letzter Kontakt mit Moodle: ${time}`,
  ],
  noKey: [
    "Ask the admin of Itemwise to add your school's Canvas API key. Until then, import files.",
    "Bitten Sie die Itemwise-Administration, den Canvas-API-Schlüssel Ihrer Einrichtung einzutragen. Importieren Sie bis dahin Dateien.",
  ],
  connect: ["Connect to Canvas", "Mit Canvas verbinden"],
  consent: ["Give your consent in Canvas", "In Canvas zustimmen"],
  connected: [(name: string) => `Connected as ${name}.`, (name: string) => `Verbunden als ${name}.`],
  pick: ["Pick quizzes", "Tests auswählen"],
  sync: ["Sync now", "Jetzt abgleichen"],
  retry: ["Try those marks again", "Diese Bewertungen erneut senden"],
  disconnect: ["Disconnect", "Trennen"],
  notYet: ["Not brought in yet", "Noch nicht übernommen"],
  oneWay: [
    "Canvas does not let other tools mark a New Quiz's questions. You get a gradebook file instead.",
    "Canvas lässt andere Tools keine Fragen eines New Quiz bewerten. Sie erhalten stattdessen eine Bewertungsdatei.",
  ],
  written: [(n: number) => `Marks written: ${n}`, (n: number) => `Übertragen: ${n}`],
  waiting: [(n: number) => `Waiting: ${n}`, (n: number) => `Wartend: ${n}`],
  kept: [(n: number) => `Marked by hand there: ${n}`, (n: number) => `Dort von Hand bewertet: ${n}`],
  refused: [(n: number) => `Refused: ${n}`, (n: number) => `Abgelehnt: ${n}`],
  missing: [(n: number) => `Attempt not found: ${n}`, (n: number) => `Versuch nicht gefunden: ${n}`],
});

const TONES = { written: "good", waiting: "plain", kept: "plain", refused: "bad", missing: "warn" } as const;

/** Nothing for a course that is in neither Moodle nor Canvas, or for someone who may not manage it. */
export function ConnectionPanel() {
  const courseId = useCourse().id;
  const [consenting, setConsenting] = useState(false);
  const query = useData(
    NativeQuizzes,
    { courseId },
    {
      enabled: useViewer().can("COURSE_MANAGE"),
      pollWhile: ({ course }) =>
        (consenting && !course?.nativeQuizzes?.canvas?.connectedAs) ||
        Boolean(course?.jobs.nodes.some(({ status }) => status === "QUEUED" || status === "RUNNING")),
    },
  );
  const connection = query.data?.course?.nativeQuizzes;
  if (!connection) return <ErrorNote error={query.error} />;
  const [job] = query.data!.course!.jobs.nodes;
  return (
    <Card title={t.title(connection.moodle ? "Moodle" : "Canvas")} lead={t.lead}>
      {connection.moodle ? <Moodle {...connection} /> : <Canvas {...connection} onConsenting={setConsenting} />}
      {job && <JobProgress key={job.id} job={job} />}
      {connection.quizzes.length > 0 && (
        <ul className="list">
          {connection.quizzes.map((quiz) => (
            <ConnectedQuiz key={quiz.kind + quiz.lmsId} {...quiz} />
          ))}
        </ul>
      )}
    </Card>
  );
}

function Moodle({ moodle, quizzes }: Connection) {
  const courseId = useCourse().id;
  const allow = useAction(ConnectorAllow);
  const retry = useAction(ConnectionSync);
  const { allowed, active, contactedAt } = moodle!;
  return (
    <>
      <Checkbox
        label={t.allow}
        checked={allow.isPending ? allow.variables.allowed : allowed}
        onChange={(checked) => allow.mutate({ courseId, allowed: checked })}
      />
      {active && !allowed && <Note tone="accent">{t.asking}</Note>}
      <p className="muted small">{active ? t.contact(dateTime(contactedAt!)) : t.optIn}</p>
      {quizzes.some(({ marks }) => marks.refused + marks.missing > 0) && (
        <div className="row">
          <Button busy={retry.isPending} onClick={() => retry.mutate({ courseId })}>
            {t.retry}
          </Button>
        </div>
      )}
      <ErrorNote error={allow.error ?? retry.error} />
    </>
  );
}

function Canvas({ canvas, quizzes, onConsenting }: Connection & { onConsenting(consenting: boolean): void }) {
  const courseId = useCourse().id;
  const [picking, setPicking] = useState(false);
  // Canvas refuses to show its consent page in a frame. Where the browser blocks the window, the link remains.
  const connect = useAction(CanvasConnect, ({ canvasConnect }) => {
    onConsenting(true);
    open(canvasConnect.url!, "_blank", "noopener");
  });
  const disconnect = useAction(CanvasDisconnect, () => (connect.reset(), onConsenting(false)));
  const sync = useAction(ConnectionSync);
  const { available, connectedAs } = canvas!;
  if (!available) return <Note>{t.noKey}</Note>;
  if (!connectedAs) {
    return (
      <>
        <div className="row">
          <Button kind="primary" busy={connect.isPending} onClick={() => connect.mutate({ courseId })}>
            {t.connect}
          </Button>
          {connect.data && (
            <a href={connect.data.canvasConnect.url!} target="_blank" rel="noreferrer">
              {t.consent}
            </a>
          )}
        </div>
        <ErrorNote error={connect.error} />
      </>
    );
  }
  return (
    <>
      <p>{t.connected(connectedAs)}</p>
      <div className="row">
        <Button kind={quizzes.length > 0 ? "plain" : "primary"} onClick={() => setPicking(true)}>
          {t.pick}
        </Button>
        {quizzes.length > 0 && (
          <Button busy={sync.isPending} onClick={() => sync.mutate({ courseId })}>
            {t.sync}
          </Button>
        )}
        <Button kind="quiet" busy={disconnect.isPending} onClick={() => disconnect.mutate({ courseId })}>
          {t.disconnect}
        </Button>
      </div>
      <ErrorNote error={sync.error ?? disconnect.error} />
      {picking && <PickQuizzes title={t.pick} picked={quizzes} onClose={() => setPicking(false)} />}
    </>
  );
}

function ConnectedQuiz({ name, kind, syncedAt, problem, marks }: Connection["quizzes"][number]) {
  const counts = (Object.keys(TONES) as (keyof typeof TONES)[]).filter((status) => marks[status] > 0);
  return (
    <li>
      <div>
        <div className="row">
          <strong>{name}</strong>
          <span className="muted small">{syncedAt ? dateTime(syncedAt) : t.notYet}</span>
          {counts.map((status) => (
            <Badge key={status} tone={TONES[status]}>
              {t[status](marks[status])}
            </Badge>
          ))}
        </div>
        {kind === "CANVAS_NEW" && <p className="muted small">{t.oneWay}</p>}
        {problem && (
          <Note tone="warn">
            <ServerText>{problem}</ServerText>
          </Note>
        )}
      </div>
    </li>
  );
}
