import { useState } from "react";
import { useCourse } from "../../app/course";
import { Card, Segments } from "../../components";
import { texts } from "../../i18n";

const t = texts({
  title: ["Where the files are", "Wo Sie die Dateien finden"],
  source: ["Your quiz is in", "Ihr Test liegt in"],
  other: ["Other", "Andere"],
  grades: ["The marks", "Die Bewertungen"],
  moodleGrades: [
    "Open the quiz, then Results, then Grades, and download the table. This file alone is enough to start.",
    "Öffnen Sie den Test, dann Ergebnisse, dann Bewertung, und laden Sie die Tabelle herunter. Diese Datei genügt für den Anfang.",
  ],
  answers: ["The answers", "Die Antworten"],
  moodleAnswers: [
    "Under Results, choose Responses. Show the question text, the response and the right answer, and download that table.",
    "Wählen Sie unter Ergebnisse die Antworten. Blenden Sie Fragetext, Antwort und richtige Antwort ein und laden Sie die Tabelle herunter.",
  ],
  questions: ["The questions", "Die Fragen"],
  moodleQuestions: [
    "In the quiz, open More, then Backup, and download the .mbz file.",
    "Öffnen Sie im Test Mehr, dann Sicherung, und laden Sie die .mbz-Datei herunter.",
  ],
  results: ["The marks and answers", "Bewertungen und Antworten"],
  canvasResults: [
    "Open the quiz, then Quiz Statistics (Reports, in New Quizzes), and download the Student Analysis.",
    "Öffnen Sie das Quiz, dann die Quiz-Statistik (in New Quizzes: Berichte), und laden Sie die Studierendenanalyse herunter.",
  ],
  canvasQuestions: [
    "In the course's Settings, choose Export Course Content, then Quiz, and download the .zip file.",
    "Wählen Sie in den Kurseinstellungen Kursinhalt exportieren, dann Quiz, und laden Sie die .zip-Datei herunter.",
  ],
  plainGrades: [
    "A spreadsheet with a row for each student, their id first, and a column for each question.",
    "Eine Tabelle mit einer Zeile je Person, vorn die Kennung, und einer Spalte je Frage.",
  ],
  plainQuestions: [
    "A spreadsheet with the columns “id” and “text”, or a GIFT, Aiken or Moodle XML file.",
    "Eine Tabelle mit den Spalten „id“ und „text“ oder eine Datei im Format GIFT, Aiken oder Moodle-XML.",
  ],
});

const STEPS = {
  MOODLE: [
    ["grades", "moodleGrades"],
    ["answers", "moodleAnswers"],
    ["questions", "moodleQuestions"],
  ],
  CANVAS: [
    ["results", "canvasResults"],
    ["questions", "canvasQuestions"],
  ],
  OTHER: [
    ["grades", "plainGrades"],
    ["questions", "plainQuestions"],
  ],
} as const;

export function HowToExport() {
  const [source, setSource] = useState<keyof typeof STEPS>(useCourse().lms?.product ?? "MOODLE");
  return (
    <Card title={t.title}>
      <Segments
        label={t.source}
        value={source}
        onChange={setSource}
        options={{ MOODLE: "Moodle", CANVAS: "Canvas", OTHER: t.other }}
      />
      <ol className="steps">
        {STEPS[source].map(([what, how]) => (
          <li key={how}>
            <p>
              <strong>{t[what]}</strong>
              <br />
              <span className="muted">{t[how]}</span>
            </p>
          </li>
        ))}
      </ol>
    </Card>
  );
}
