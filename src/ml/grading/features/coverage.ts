import { distance } from "fastest-levenshtein";
import { mean, sum } from "../../../psychometrics/statistics.js";
import type { Language } from "../language.js";
import type { Features } from "./paper.js";
import { share, usesOf, type Reading } from "./reading.js";

/**
 * How the words of a reference count: all alike; only those that the question does not give away; those, by how many of
 * the class use them; or by how evenly they split the class.
 */
type Weighting = "plain" | "telling" | "popular" | "divisive";

/** A class that is too small to agree on anything leaves each answer with the usual share. */
const USUAL_CONSENSUS = { share: 0.45, weight: 4 };

export interface Covered {
  share(reference: Reading, weighting: Weighting): number;
  /** A vector of unit length where it holds every stem. */
  points(stems: string[]): Float32Array;
  /** 1 where it holds the word of this part that the class uses most, or others that add up to as much. */
  touches(part: Reading): number;
  /** Whether it holds the first word of the reference that the question does not give away. */
  leadsWith(reference: Reading): boolean;
  /** Its share of the words that the class agrees on, which stand in for a reference. */
  consensus: number;
}

/** Which of a reference's words an answer holds, allowing for slips of spelling and for compounds. */
export class Coverage {
  private readonly vocabulary: string[];
  private readonly uses: Map<string, number>;
  private readonly wholeConsensus: number;
  private readonly spellings = new Map<string, { stems: string[]; usage: number }>();

  constructor(
    private readonly question: Reading,
    private readonly answers: Reading[],
  ) {
    this.uses = usesOf(answers.map(({ content }) => content));
    this.vocabulary = [...this.uses.keys()];
    this.wholeConsensus = USUAL_CONSENSUS.weight + this.agreementOn(this.vocabulary);
  }

  of(answer: Reading): Covered {
    const holds = (stem: string): boolean =>
      this.spellingsOf(stem).stems.some((spelling) => answer.ngrams[0].has(spelling));
    const noveltyOf = (stem: string): number => this.noveltyOf(stem);
    const telling = ({ content, stems }: Reading): string[] =>
      [[...content].filter((stem) => noveltyOf(stem) === 1), [...content]].find(({ length }) => length > 0) ?? stems;
    return {
      consensus:
        (USUAL_CONSENSUS.weight * USUAL_CONSENSUS.share + this.agreementOn([...answer.content])) / this.wholeConsensus,
      leadsWith: (reference) => telling(reference).slice(0, 1).some(holds),
      touches: (part) => {
        const stems = telling(part);
        const weights = stems.map((stem) => 0.5 + this.spellingsOf(stem).usage * this.answers.length);
        return Math.min(1, sum(weights.filter((_, at) => holds(stems[at]))) / Math.max(0.5, ...weights));
      },
      points: (stems) => {
        const total = sum(stems.map(noveltyOf));
        return Float32Array.from(stems, (stem) => (holds(stem) ? Math.sqrt(noveltyOf(stem) / total) : 0));
      },
      share: (reference, weighting) => {
        let [held, total] = [0, 0];
        for (const stem of reference.content.size > 0 ? reference.content : reference.ngrams[0]) {
          const { usage } = this.spellingsOf(stem);
          const novelty = noveltyOf(stem);
          const weight =
            weighting === "plain"
              ? 1
              : weighting === "telling"
                ? novelty
                : novelty * (0.01 + usage * (weighting === "popular" ? 1 : 1 - usage));
          total += weight;
          if (holds(stem)) held += weight;
        }
        return total > 0 ? held / total : 0;
      },
    };
  }

  private noveltyOf(stem: string): number {
    return this.question.content.has(stem) ? 0.15 : 1;
  }

  private agreementOn(stems: string[]): number {
    return sum(stems.map((stem) => this.noveltyOf(stem) * (this.uses.get(stem)! - 1) ** 2));
  }

  private spellingsOf(stem: string): { stems: string[]; usage: number } {
    let found = this.spellings.get(stem);
    if (!found) {
      const stems = [stem, ...this.vocabulary.filter((other) => other !== stem && isVariant(stem, other))];
      const users = this.answers.filter(({ ngrams }) => stems.some((spelling) => ngrams[0].has(spelling)));
      this.spellings.set(stem, (found = { stems, usage: users.length / this.answers.length }));
    }
    return found;
  }
}

function isVariant(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (short.length < 4 || /\d/.test(short)) return false;
  // "Unconnected" and "insoluble" hold their opposites.
  if (long.startsWith(short) || (long.length - short.length > 3 && long.includes(short))) return true;
  const slips = short.length < 5 ? 0 : short.length < 9 ? 1 : 2;
  return short[0] === long[0] && long.length - short.length <= slips && distance(short, long) <= slips;
}

export function coverageFeatures(
  covered: Covered,
  answer: Reading,
  reference: Reading,
  parts: Reading[],
  language: Language,
): Features {
  const partShares = parts.map((part) => covered.share(part, "telling"));
  const numbers = ({ words }: Reading): Set<string> => new Set(words.filter((word) => /^\d/.test(word)));
  const [given, expected] = [numbers(answer), numbers(reference)];
  const telling = covered.share(reference, "telling");
  const negationClash = answer.negations > 0 !== reference.negations > 0;
  const [said, meant] = [answer.ngrams[0], reference.ngrams[0]];
  const hasOpposite = [...said].some((stem) => {
    const opposite = language.opposites.get(stem);
    return opposite !== undefined && meant.has(opposite) && !meant.has(stem) && !said.has(opposite);
  });
  return {
    coverage: covered.share(reference, "plain"),
    tellingCoverage: telling,
    popularCoverage: covered.share(reference, "popular"),
    divisiveCoverage: covered.share(reference, "divisive"),
    weakestPart: Math.min(...partShares),
    bestPart: Math.max(...partShares),
    missing: Math.log(1 + (1 - telling) * reference.content.size),
    lengthRatio: Math.min(0.5, Math.log((1 + answer.content.size) / (1 + reference.content.size))),
    referenceLength: Math.log(1 + reference.content.size),
    partsTouched: mean(parts.map(covered.touches)),
    firstPoint: Number(covered.leadsWith(reference)),
    negationClash: Number(negationClash),
    // "Not open" says what "closed" says.
    reversed: Number(negationClash !== hasOpposite),
    numberClash: given.size > 0 && expected.size > 0 ? 1 - share(expected, given) : 0,
  };
}
