import { number, texts } from "../i18n";

/** Words that the pages of activities share. */
export const activityWords = texts({
  activities: ["Activities", "Aktivitäten"],
  add: ["Add an activity", "Aktivität hinzufügen"],
  settings: ["Settings", "Einstellungen"],
  emptyIsNone: [
    "An empty field means no limit. The best attempt counts.",
    "Ein leeres Feld bedeutet: keine Grenze. Der beste Versuch zählt.",
  ],
  shuffle: ["Shuffle the options for each attempt", "Antwortoptionen bei jedem Versuch mischen"],
  receipt: ["Receipt", "Beleg"],
  submitted: ["Submitted", "Abgegeben"],
  awaiting: ["Not marked yet", "Noch nicht bewertet"],
  blank: ["No answer", "Keine Antwort"],
  rightAnswer: ["Right answer", "Richtige Antwort"],
  attempt: [(n: number) => `Attempt ${n}`, (n) => `Versuch ${n}`],
  question: [(n: number) => `Question ${n}`, (n) => `Frage ${n}`],
  outOf: [
    (score: number, most: number) => `${number(score)} of ${number(most)}`,
    (score, most) => `${number(score)} von ${number(most)}`,
  ],
});

export const availabilities = texts({
  NOT_OPEN: ["This activity is not open yet.", "Diese Aktivität ist noch nicht geöffnet."],
  OPEN: ["You can begin.", "Sie können beginnen."],
  IN_PROGRESS: ["You have begun, and not submitted yet.", "Sie haben begonnen und noch nicht abgegeben."],
  CLOSED: ["This activity has closed.", "Diese Aktivität ist geschlossen."],
  NO_ATTEMPTS_LEFT: ["You have no attempts left.", "Sie haben keine Versuche mehr."],
  RELEASED: ["The answers have been released.", "Die Lösungen sind freigegeben."],
});
