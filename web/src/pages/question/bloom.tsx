import { graphql, useAction, useViewer } from "../../api";
import { Card, ErrorNote, Field, More, Select } from "../../components";
import type { BloomKnowledge, BloomPartsFragment, BloomProcess } from "../../generated/graphql";
import { texts } from "../../i18n";
import { knowledgeKinds, processes } from "../../i18n/words";
import type { Question } from "./operations";

const t = texts({
  title: ["The thinking it asks for", "Verlangte Denkleistung"],
  level: [(n: number) => `Bloom level ${n} of 6`, (n) => `Bloom-Stufe ${n} von 6`],
  words: [(words: string) => `Its wording says so: “${words}”.`, (words) => `Dafür spricht der Wortlaut: „${words}“.`],
  overruled: ["An instructor chose this level.", "Diese Stufe wurde von Lehrenden gewählt."],
  presented: ["Your teaching material gives the answer:", "Ihr Lehrmaterial enthält die Antwort:"],
  absent: [
    "Your teaching material does not give the answer outright.",
    "Ihr Lehrmaterial nennt die Antwort nicht direkt.",
  ],
  page: [(n: number) => `page ${n}`, (n) => `Seite ${n}`],
  change: ["Change the level", "Stufe ändern"],
  process: ["Thinking", "Denkleistung"],
  knowledge: ["Knowledge of", "Wissen über"],
  automatic: ["Automatic", "Automatisch"],
});

const Rate = graphql(`
  mutation BloomRate($input: BloomRatingSetInput!) {
    bloomRatingSet(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

export function BloomSummary({ bloom, overruled }: { bloom: BloomPartsFragment; overruled?: boolean }) {
  const { process, knowledge, processFromWording, context } = bloom;
  const step = Object.keys(processes).indexOf(process);
  const cues = processFromWording.level === process ? processFromWording.words.slice(0, 3) : [];
  return (
    <div className="stack tight">
      <p className="row between">
        <span className="stat-value">{processes[process]}</span>
        <span className="badge">{knowledgeKinds[knowledge]}</span>
      </p>
      <div className="ladder" aria-hidden="true">
        {Object.keys(processes).map((name, at) => (
          <span key={name} className={at <= step ? "reached" : undefined} />
        ))}
      </div>
      <p className="muted small">
        {t.level(step + 1)}. {overruled ? t.overruled : cues.length > 0 && t.words(cues.join(", "))}
      </p>
      {context && <p>{context.answerPresented ? t.presented : t.absent}</p>}
      {context?.passages.map(({ material, page, text }, at) => (
        <blockquote key={at} className="quote small">
          <p className="passage">{text}</p>
          <p className="muted">
            {material}, {t.page(page)}
          </p>
        </blockquote>
      ))}
    </div>
  );
}

export function BloomCard({ question: { id, bloom } }: { question: Question }) {
  const rate = useAction(Rate);
  const { can } = useViewer();
  if (!bloom) return null;
  return (
    <Card title={t.title}>
      <BloomSummary bloom={bloom} overruled={!!bloom.overruled.process} />
      {can("QUESTIONS_WRITE") && (
        <More label={t.change}>
          <div className="fields">
            <Field label={t.process}>
              <Select
                value={(bloom.overruled.process ?? "") as BloomProcess | ""}
                options={{ "": t.automatic, ...processes }}
                onChange={(process) => rate.mutate({ input: { questionId: id, process: process || null } })}
              />
            </Field>
            <Field label={t.knowledge}>
              <Select
                value={(bloom.overruled.knowledge ?? "") as BloomKnowledge | ""}
                options={{ "": t.automatic, ...knowledgeKinds }}
                onChange={(knowledge) => rate.mutate({ input: { questionId: id, knowledge: knowledge || null } })}
              />
            </Field>
          </div>
          <ErrorNote error={rate.error} />
        </More>
      )}
    </Card>
  );
}
