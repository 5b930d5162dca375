import { Check, Minus, X } from "lucide-react";
import { Badge, More, Note } from "../../components";
import { RichText } from "../../components/rich-text";
import { labelOf, number, texts } from "../../i18n";
import { words } from "../../i18n/words";
import type { Task } from "./operations";

const t = texts({
  suggests: [
    (score: string, most: string) => `Itemwise suggests ${score} of ${most}`,
    (score, most) => `Itemwise schlägt ${score} von ${most} vor`,
  ],
  sure: ["Confident", "Sicher"],
  unsure: ["Unsure", "Unsicher"],
  nearest: [
    (marks: string) => `The most similar marked answer got ${marks}`,
    (marks) => `Die ähnlichste bewertete Antwort erhielt ${marks}`,
  ],
});
const verdicts = texts({
  COVERED: ["Says", "Genannt"],
  MISSING: ["Leaves out", "Fehlt"],
  CONTRADICTED: ["Contradicts", "Widerspricht"],
});
const doubts = texts({
  ADDRESSES_MARKER: [
    "The answer asks for marks, or gives the marker orders.",
    "Die Antwort bittet um Punkte oder gibt Anweisungen.",
  ],
  COPIED_QUESTION: ["The answer only repeats the question.", "Die Antwort wiederholt nur die Frage."],
  EMPTY: ["The answer has no words.", "Die Antwort enthält keine Wörter."],
  KEYWORD_LIST: ["The answer is only a list of terms.", "Die Antwort ist nur eine Liste von Begriffen."],
  NEGATED: ["The answer negates a correct one.", "Die Antwort verneint eine richtige Antwort."],
});

type Suggestion = NonNullable<Task["suggestion"]>;

const LOOKS = { COVERED: ["good", Check], MISSING: ["plain", Minus], CONTRADICTED: ["bad", X] } as const;
const WORD = /([\p{L}\p{N}]+)/u;
/** Shorter words are mostly grammar, and this many letters are enough to match a word's other forms. */
const SHORTEST = 4;
const STEM = 5;

function stemOf(word: string): string | null {
  return word.length >= SHORTEST || /\p{N}|^\p{Lu}{2}/u.test(word) ? word.toLowerCase().slice(0, STEM) : null;
}

function stemsOf(text: string): (string | null)[] {
  return text.split(WORD).map((piece, at) => (at % 2 ? stemOf(piece) : null));
}

/** The answer, with the words marked that it shares with each part of the reference that it says or contradicts. */
export function Answer({ text, parts, question }: { text: string; parts: Suggestion["parts"]; question: string }) {
  const given = new Set(stemsOf(question));
  const verdictOf = new Map(
    parts.flatMap(({ text, verdict }) =>
      verdict === "MISSING" ? [] : stemsOf(text).map((stem) => [stem, verdict] as const),
    ),
  );
  const stems = stemsOf(text);
  return (
    <p className="stem passage">
      {text.split(WORD).map((piece, at) => {
        const verdict = stems[at] && !given.has(stems[at]) && verdictOf.get(stems[at]);
        return verdict ? (
          <mark key={at} className={LOOKS[verdict][0]}>
            {piece}
          </mark>
        ) : (
          piece
        );
      })}
    </p>
  );
}

export function Reasons({
  suggestion: { score, confident, doubt, parts, nearestMarked },
  maxScore,
}: {
  suggestion: Suggestion;
  maxScore: number;
}) {
  return (
    <div className="stack tight">
      <p className="row">
        <strong>{t.suggests(number(score), number(maxScore))}</strong>
        <Badge tone={confident ? "good" : "warn"}>{confident ? t.sure : t.unsure}</Badge>
      </p>
      {doubt && <Note tone="warn">{labelOf(doubts, doubt)}</Note>}
      <ul className="verdicts">
        {parts.map(({ text, verdict }, at) => {
          const [tone, Icon] = LOOKS[verdict];
          return (
            <li key={at}>
              <Badge tone={tone}>
                <Icon /> {verdicts[verdict]}
              </Badge>{" "}
              <RichText text={text} />
            </li>
          );
        })}
      </ul>
      {nearestMarked?.score != null && (
        <More label={t.nearest(words.markCount(nearestMarked.score))}>
          <p className="quote passage">{nearestMarked.text}</p>
        </More>
      )}
    </div>
  );
}
