import { count, labelOf, texts } from "./index";

/** Words that many pages share. */
export const words = texts({
  save: ["Save", "Speichern"],
  saved: ["Saved.", "Gespeichert."],
  cancel: ["Cancel", "Abbrechen"],
  close: ["Close", "Schließen"],
  delete: ["Delete", "Löschen"],
  remove: ["Remove", "Entfernen"],
  undo: ["Undo", "Rückgängig"],
  edit: ["Edit", "Bearbeiten"],
  name: ["Name", "Name"],
  search: ["Search", "Suchen"],
  status: ["Status", "Status"],
  date: ["Date", "Datum"],
  actions: ["Actions", "Aktionen"],
  all: ["All", "Alle"],
  yes: ["Yes", "Ja"],
  no: ["No", "Nein"],
  course: ["Course", "Kurs"],
  question: ["Question", "Frage"],
  quiz: ["Quiz", "Test"],
  chapter: ["Chapter", "Kapitel"],
  type: ["Type", "Typ"],
  difficulty: ["Difficulty", "Schwierigkeit"],
  answers: ["Answers", "Antworten"],
  marks: ["Marks", "Punkte"],
  student: ["Student", "Person"],
  unnamed: ["No name", "Ohne Namen"],
  questionCount: [(n: number) => count(n, "question", "questions"), (n) => count(n, "Frage", "Fragen")],
  studentCount: [(n: number) => count(n, "student", "students"), (n) => count(n, "Person", "Studierende")],
  answerCount: [(n: number) => count(n, "answer", "answers"), (n) => count(n, "Antwort", "Antworten")],
  markCount: [(n: number) => count(n, "mark", "marks"), (n) => count(n, "Punkt", "Punkte")],
});

export const questionTypes = texts({
  SINGLE_CHOICE: ["Single choice", "Einfachauswahl"],
  MULTIPLE_CHOICE: ["Multiple choice", "Mehrfachauswahl"],
  TRUE_FALSE: ["True or false", "Wahr oder falsch"],
  SHORT_ANSWER: ["Short answer", "Kurzantwort"],
  ESSAY: ["Essay", "Freitext"],
  NUMERIC: ["Numerical", "Numerisch"],
  MATCHING: ["Matching", "Zuordnung"],
  CLOZE: ["Fill the gaps", "Lückentext"],
  OTHER: ["Other", "Sonstige"],
});

export const levels: Record<number, string> = texts({
  1: ["Very easy", "Sehr leicht"],
  2: ["Easy", "Leicht"],
  3: ["Medium", "Mittel"],
  4: ["Hard", "Schwer"],
  5: ["Very hard", "Sehr schwer"],
});

export const bases = texts({
  MEASURED: ["Measured", "Gemessen"],
  PREDICTED: ["Predicted", "Vorhergesagt"],
  STATED: ["As stated in its file", "Laut Datei"],
  UNINFORMED: ["Not known yet", "Noch unbekannt"],
});

export const flagTitles = texts({
  MISKEY: ["The key may be wrong", "Die Lösung ist womöglich falsch"],
  NEGATIVE_DISCRIMINATION: ["Strong students do worse", "Starke Studierende schneiden schlechter ab"],
  NO_DISCRIMINATION: ["Does not tell strong from weak", "Trennt nicht zwischen stark und schwach"],
  MISFIT: ["Answered in an odd pattern", "Ungewöhnliches Antwortmuster"],
  DRIFT: ["Its difficulty has changed", "Die Schwierigkeit hat sich verändert"],
  DIF: ["Harder for one group", "Für eine Gruppe schwerer"],
  HIGH_VARIATION: ["The answers vary widely", "Die Antworten gehen weit auseinander"],
  MISUNDERSTOOD: ["It may be misunderstood", "Sie wird womöglich missverstanden"],
  DEPENDENT: ["Tied to another question", "Hängt von einer anderen Frage ab"],
});

export const roles = texts({
  INSTRUCTOR: ["Instructor", "Lehrende"],
  ASSISTANT: ["Assistant", "Tutor:in"],
  DESIGNER: ["Designer", "Autor:in"],
  STUDENT: ["Student", "Studierende"],
  OBSERVER: ["Observer", "Gast"],
});

export const jobKinds = texts({
  GRADING: ["Reading the answers", "Antworten werden gelesen"],
  IMPORT: ["Importing", "Import läuft"],
  PASSBACK: ["Sending marks", "Bewertungen werden gesendet"],
  ROSTER: ["Fetching the class list", "Teilnehmerliste wird geladen"],
  TRAINING: ["Training the predictions", "Vorhersagen werden trainiert"],
  CANVAS_SYNC: ["Syncing with Canvas", "Abgleich mit Canvas"],
  CALIBRATION: ["Updating the figures", "Kennzahlen werden aktualisiert"],
});

export const processes = texts({
  REMEMBER: ["Remember", "Erinnern"],
  UNDERSTAND: ["Understand", "Verstehen"],
  APPLY: ["Apply", "Anwenden"],
  ANALYZE: ["Analyse", "Analysieren"],
  EVALUATE: ["Evaluate", "Bewerten"],
  CREATE: ["Create", "Erschaffen"],
});

export const knowledgeKinds = texts({
  FACTUAL: ["Facts", "Fakten"],
  CONCEPTUAL: ["Concepts", "Konzepte"],
  PROCEDURAL: ["Methods", "Verfahren"],
  METACOGNITIVE: ["Own learning", "Eigenes Lernen"],
});

export const evidenceSources = texts({
  RESPONSES: ["Students' marks", "Bewertete Antworten"],
  EARLIER_RESPONSES: ["Marks on an earlier version", "Antworten auf eine frühere Fassung"],
  STATED: ["What its file stated", "Angabe in der Datei"],
  TEXT_MODEL: ["Its wording", "Der Wortlaut"],
  BLOOM: ["The thinking that it asks for", "Die verlangte Denkleistung"],
  TEXT_LENGTH: ["The model answer's length", "Länge der Musterantwort"],
  VARIATION: ["How much the answers vary", "Vielfalt der Antworten"],
});

const reliabilities = texts({
  high: ["Very reliable", "Sehr zuverlässig"],
  good: ["Reliable", "Zuverlässig"],
  fair: ["Fairly reliable", "Recht zuverlässig"],
  low: ["A rough guide", "Grober Anhalt"],
});

export function reliabilityInWords(reliability: number): string {
  if (reliability >= 0.9) return reliabilities.high;
  if (reliability >= 0.8) return reliabilities.good;
  return reliability >= 0.7 ? reliabilities.fair : reliabilities.low;
}

/** A flag's reason may open with its title, which the pages show above it. */
export function withoutTitle(code: string, reason: string): string {
  return reason.replace(`${labelOf(flagTitles, code)}: `, "");
}
