import { Check } from "lucide-react";
import { ShareBar } from "../../charts/share-bar";
import { Badge, Card, Facts, More, Note, Table } from "../../components";
import { RichText } from "../../components/rich-text";
import { number, percent, texts } from "../../i18n";
import type { Question } from "./operations";

const t = texts({
  placeholder: [
    "Only this question's marks are known. Import the quiz's questions to see what was asked.",
    "Von dieser Frage sind nur die Bewertungen bekannt. Importieren Sie die Fragen des Tests, um den Text zu sehen.",
  ],
  options: ["Options, and who chose them", "Optionen und wer sie gewählt hat"],
  option: ["Option", "Option"],
  key: ["Key", "Lösung"],
  chosen: ["Chosen", "Gewählt"],
  weakest: ["Weakest third", "Schwächstes Drittel"],
  middle: ["Middle third", "Mittleres Drittel"],
  strongest: ["Strongest third", "Stärkstes Drittel"],
  accepted: ["Accepted answers", "Akzeptierte Antworten"],
  reference: ["Model answer", "Musterantwort"],
  explanation: ["Explanation", "Erklärung"],
  gap: [(n: number) => `Gap ${n}`, (n) => `Lücke ${n}`],
});

export function optionLetter(index: number): string {
  return index < 26 ? String.fromCharCode(65 + index) : `${index + 1}`;
}

export function Content({ question }: { question: Question }) {
  const { text, html, language, options, acceptedAnswers, pairs, gaps, referenceAnswers, explanation } = question;
  const chosen = question.statistics?.options.length === options.length ? question.statistics.options : null;
  return (
    <Card>
      {text || html ? (
        <RichText className="stem" text={text} html={html} language={language} />
      ) : (
        <Note>{t.placeholder}</Note>
      )}
      {options.length > 0 && (
        <Table
          label={t.options}
          rows={options}
          columns={[
            {
              head: t.option,
              cell: ({ text, html, correct }, at) => (
                <div className="option">
                  <span className={correct ? "letter key" : "letter"}>{optionLetter(at)}</span>
                  <div className="row">
                    <RichText text={text} html={html} language={language} />
                    {correct && (
                      <Badge tone="accent">
                        <Check /> {t.key}
                      </Badge>
                    )}
                  </div>
                </div>
              ),
            },
            ...[t.weakest, t.middle, t.strongest].map(
              (head, third) =>
                chosen && {
                  head,
                  className: "third",
                  cell: ({ correct }: Question["options"][number], at: number) => (
                    <ShareBar share={chosen[at].shareByAbility[third]} strong={correct} />
                  ),
                },
            ),
            chosen && { head: t.chosen, kind: "number", cell: (_, at) => number(chosen[at].count) },
          ]}
        />
      )}
      {acceptedAnswers.length > 0 && (
        <div className="stack tight">
          <strong className="small">{t.accepted}</strong>
          <div className="row">
            {acceptedAnswers.map(({ text, credit, tolerance }, at) => (
              <Badge key={at} tone={credit > 0 ? "accent" : "plain"}>
                {text}
                {tolerance ? ` ± ${number(tolerance, 10)}` : ""}
                {credit < 1 && ` (${percent(credit)})`}
              </Badge>
            ))}
          </div>
        </div>
      )}
      {pairs.length > 0 && <Facts rows={pairs.map(({ prompt, match }) => [prompt ?? "–", match])} />}
      {gaps.length > 0 && (
        <Facts
          rows={gaps.map(({ answers }, at) => [
            t.gap(at + 1),
            answers
              .filter(({ credit }) => credit > 0)
              .map(({ text }) => text)
              .join(" / "),
          ])}
        />
      )}
      {referenceAnswers.length > 0 && (
        <div className="stack tight">
          <strong className="small">{t.reference}</strong>
          {referenceAnswers.map((answer, at) => (
            <RichText key={at} className="quote" text={answer} language={language} />
          ))}
        </div>
      )}
      {explanation && (
        <More label={t.explanation}>
          <RichText text={explanation} language={language} />
        </More>
      )}
    </Card>
  );
}
