import { useParams } from "react-router";
import { graphql, useData, useViewer } from "../../api";
import { Card, Facts, Loaded, Page, Table } from "../../components";
import type { DataSubject, StoredCategory } from "../../generated/graphql";
import { language, texts } from "../../i18n";
import { AccessLog } from "./access-log";
import { PrivacyForm } from "./settings";
import { privacyWords } from "./words";

const t = texts({
  lead: [
    "Itemwise sends student data to nobody but the course's staff, the admin and the LMS.",
    "Itemwise gibt Daten von Studierenden nur an das Kursteam, die Administration und das LMS weiter.",
  ],
  back: ["Your activities", "Ihre Aktivitäten"],
  settings: ["On this server", "Auf diesem Server"],
  names: ["Names", "Namen"],
  kept: ["Stored", "Werden gespeichert"],
  notKept: ["Not stored", "Werden nicht gespeichert"],
  suggestions: ["Suggested marks", "Bewertungsvorschläge"],
  suggested: ["Count only once an instructor approves them", "Zählen erst, wenn eine Lehrkraft sie freigibt"],
  notSuggested: ["Switched off", "Abgeschaltet"],
  erased: ["Student data is erased", "Daten von Studierenden werden gelöscht"],
  onRequest: ["On request, or with the course", "Auf Anfrage oder mit dem Kurs"],
  after: [
    (days: number) => `${days} days after their last activity in a course`,
    (days) => `${days} Tage nach der letzten Aktivität im Kurs`,
  ],
  rights: [
    "Your instructor can give you a copy of all that is stored about you, and can erase it.",
    "Ihre Lehrkraft kann Ihnen eine Kopie aller über Sie gespeicherten Daten geben und sie löschen.",
  ],
  stored: ["What is stored", "Was gespeichert wird"],
  what: ["Data", "Daten"],
  about: ["About", "Über"],
});
const subjects = texts<Record<DataSubject, string>>({
  STUDENTS: ["Students", "Studierende"],
  STAFF: ["Those who sign in", "Angemeldete Personen"],
  NOBODY: ["No single person", "Keine einzelne Person"],
});
/** The server has the English. The compiler asks for a line here for each category that it gains. */
const GERMAN: Record<StoredCategory, string> = {
  IDENTITY: "Name, falls Namen gespeichert werden, Kennungen, ein geheimer Hashwert der E-Mail-Adresse und Gruppen.",
  ANSWERS: "Versuche mit ihren Zeiten, Antworten und Entwürfen.",
  MARKS: "Jede Bewertung mit Herkunft und Rückmeldung, freigegebene Vorschläge und Bitten um Überprüfung.",
  RESULTS: "Gesamtpunkte, Fähigkeitswerte, Ausnahmen wie Zeitverlängerung und was an das LMS gesendet wurde.",
  VECTORS: "Was die Modelle aus Freitextantworten berechnet haben, in der Datenbank und im Zwischenspeicher.",
  UPLOADS: "Hochgeladene Dateien, bis sie importiert sind, höchstens sechs Stunden lang.",
  IMPORTS: "Importe und Aufträge mit Dateinamen, Meldungen und den früheren Werten zum Rückgängigmachen.",
  ERASED: "Ein geheimer Hashwert jeder Kennung einer gelöschten Person, damit Importe sie auslassen.",
  MEMBERS:
    "Rolle, LTI-Kennung und Name aller, die Itemwise geöffnet haben, auch Studierender, und Hashwerte von Tokens.",
  AUDIT:
    "Wer Daten von Studierenden angesehen, exportiert oder gelöscht, Bewertungen freigegeben oder Fragen eingestuft hat.",
  CONTENT: "Kurse, Gruppen, Fragen, Bilder, Tests, Aktivitäten und Lehrmaterial.",
  STATISTICS: "Schwierigkeiten, Hinweise, Kursstatistiken und auf Fragen trainierte Modelle.",
  SETUP: "Einstellungen, LMS-Registrierungen und -Verbindungen, verschlüsselte Schlüssel und kurzlebige Anfragezähler.",
};

const Privacy = graphql(`
  query Privacy {
    privacy {
      keepNames
      suggestMarks
      retentionDays
      stored {
        category
        about
        description
      }
    }
  }
`);

/** Everyone's page. The admin changes the settings here, and those who manage a course read its log. */
export default function PrivacyPage() {
  const { can } = useViewer();
  const { courseId } = useParams();
  const staff = can("QUESTIONS_READ");
  return (
    <Page
      title={privacyWords.privacy}
      lead={t.lead}
      back={staff ? undefined : { to: "/my", label: t.back }}
      narrow={!staff}
    >
      <Loaded query={useData(Privacy)}>
        {({ privacy: { stored, ...settings } }) => (
          <>
            {can("ADMINISTER") && !courseId ? (
              <PrivacyForm key={JSON.stringify(settings)} settings={settings} />
            ) : (
              <Card title={t.settings}>
                <Facts
                  rows={[
                    [t.names, settings.keepNames ? t.kept : t.notKept],
                    [t.suggestions, settings.suggestMarks ? t.suggested : t.notSuggested],
                    [t.erased, settings.retentionDays ? t.after(settings.retentionDays) : t.onRequest],
                  ]}
                />
                {!staff && <p>{t.rights}</p>}
              </Card>
            )}
            {can("COURSE_MANAGE") && <AccessLog courseId={courseId} />}
            <Card title={t.stored}>
              <Table
                label={t.stored}
                rows={stored}
                columns={[
                  {
                    head: t.what,
                    cell: (kind) => (language.get() === "de" ? GERMAN[kind.category] : kind.description),
                  },
                  { head: t.about, className: "muted nowrap", cell: ({ about }) => subjects[about] },
                ]}
              />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
