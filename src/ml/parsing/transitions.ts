import { feature } from "./perceptron.js";
import { NO_WORD, type Word } from "./tagging.js";

const SHIFT = 0;
const LEFT = 1;
export const MOVES = 3;

/** A parse under way in the arc-hybrid system (Kuhlmann et al. 2011). The root stands after the last word. */
export class ParseState {
  readonly heads: number[];
  private readonly stack: number[] = [];
  private next = 0;
  /** Each word's dependents on that side, nearest first. */
  private readonly left: number[][];
  private readonly right: number[][];

  constructor(
    private readonly words: Word[],
    private readonly tags: number[],
  ) {
    this.heads = words.map(() => -1);
    this.left = [...words, NO_WORD].map(() => []);
    this.right = words.map(() => []);
  }

  get done(): boolean {
    return this.next === this.words.length && this.stack.length === 0;
  }

  /** Whether it may shift, attach the top of the stack to the next word, or attach it to the word beneath. */
  allowed(): boolean[] {
    const atEnd = this.next === this.words.length;
    const depth = this.stack.length;
    return [!atEnd, atEnd ? depth === 1 : depth > 0, depth > 1];
  }

  apply(move: number): void {
    if (move === SHIFT) {
      this.stack.push(this.next++);
      return;
    }
    const dependent = this.stack.pop()!;
    const head = (this.heads[dependent] = move === LEFT ? this.next : this.stack.at(-1)!);
    (move === LEFT ? this.left : this.right)[head].push(dependent);
  }

  /** The allowed moves that lose the fewest true arcs: the dynamic oracle of Goldberg and Nivre (2013). */
  optimal(gold: number[]): boolean[] {
    const { stack, next } = this;
    const top = stack.at(-1) ?? -1;
    let waiting = 0;
    for (let word = next; word < gold.length; word++) if (gold[word] === top) waiting++;
    const costs = [
      stack.filter((word) => gold[word] === next || (word !== top && gold[next] === word)).length,
      waiting + Number(gold[top] > next || gold[top] === stack.at(-2)),
      waiting + Number(gold[top] >= next),
    ];
    const allowed = this.allowed();
    const least = Math.min(...costs.filter((_, move) => allowed[move]));
    return costs.map((cost, move) => allowed[move] && cost === least);
  }

  /** After Zhang and Nivre (2011): s is the stack, b the words to come, w a word and t a tag. */
  features(): number[] {
    const { stack, next, words, tags } = this;
    const word = (at?: number): number => (at === undefined || at >= words.length ? 0 : words[at].lower);
    const tag = (at?: number): number => (at === undefined || at >= words.length ? -1 : tags[at]);
    const [s0, s1] = [stack.at(-1), stack.at(-2)];
    const [s0w, s1w, b0w, b1w] = [word(s0), word(s1), word(next), word(next + 1)];
    const [s0t, s1t, s2t] = [tag(s0), tag(s1), tag(stack.at(-3))];
    const [b0t, b1t, b2t] = [tag(next), tag(next + 1), tag(next + 2)];
    const side = (lists: number[][], at?: number): number[] => (at === undefined ? [] : lists[at]);
    const [s0l, s0r, s1l, s1r] = [side(this.left, s0), side(this.right, s0), side(this.left, s1), side(this.right, s1)];
    const b0l = this.left[next];
    const ahead = s0 === undefined ? 0 : Math.min(next - s0, 6);
    const behind = s0 === undefined || s1 === undefined ? 0 : Math.min(s0 - s1, 6);
    const ending = (at?: number): number => (at === undefined || at >= words.length ? 0 : words[at].endings[1]);
    let template = 0;
    const of = (a: number, b?: number, c?: number, d?: number): number => feature(template++, a, b, c, d);
    // prettier-ignore
    return [
      of(s0t), of(s1t), of(b0t), of(b1t), of(s0w), of(s1w), of(b0w), of(b1w),
      of(s0w, s0t), of(s1w, s1t), of(b0w, b0t), of(ending(s0), s0t), of(ending(s1), s1t), of(ending(next), b0t),
      of(s0t, b0t), of(s0w, b0t), of(s0t, b0w), of(s0w, b0w),
      of(s1t, s0t), of(s1w, s0t), of(s1t, s0w), of(s1w, s0w),
      of(s1t, s0t, b0t), of(s1t, s0t, b0w), of(s0t, b0t, b1t), of(s0t, b0w, b1t), of(s0w, b0t, b1t),
      of(s2t, s1t, s0t), of(b0t, b1t, b2t), of(s1t, s0t, b0t, b1t), of(s0t, b0t, b1t, b2t), of(s2t, s1t, s0t, b0t),
      of(s0t, b0t, ahead), of(s0w, ahead), of(b0w, ahead), of(s1t, s0t, behind), of(s1w, behind),
      of(s0t, b0t, tag(s0l.at(-1))), of(s0t, b0t, tag(s0r.at(-1))), of(s0t, b0t, tag(b0l.at(-1))),
      of(s1t, s0t, tag(s0l.at(-1))), of(s1t, s0t, tag(s0r.at(-1))), of(s1t, s0t, tag(s1r.at(-1))),
      of(s1t, s0t, tag(s1l.at(-1))), of(s1t, s0t, word(s0l.at(-1))), of(s1w, word(s0l.at(-1))),
      of(s0t, b0t, word(s0l.at(-1))), of(s0t, b0t, word(b0l.at(-1))), of(s0w, word(b0l.at(-1))),
      of(s1t, s0t, word(s1l.at(-1))), of(word(s1l.at(-1)), word(s0l.at(-1))), of(s0t, word(s0r.at(-1))),
      of(s0t, tag(s0l.at(-1)), tag(s0l.at(-2))), of(s0t, tag(s0r.at(-1)), tag(s0r.at(-2))),
      of(b0t, tag(b0l.at(-1)), tag(b0l.at(-2))), of(s1t, tag(s1r.at(-1)), tag(s1r.at(-2))),
      of(s0t, s0l.length, s0r.length), of(s1t, s1l.length, s1r.length), of(b0t, b0l.length),
    ];
  }
}

/** For the relation of each word to its head, once the tree is known. */
export function relationFeatures(words: Word[], tags: number[], heads: number[]): number[][] {
  const children: number[][] = [...words, NO_WORD].map(() => []);
  heads.forEach((head, at) => children[head].push(at));
  return words.map((word, at) => {
    const head = heads[at];
    const [tag, headTag, headWord] = [tags[at], tags[head] ?? -1, words[head] ?? NO_WORD];
    const side = Math.sign(head - at);
    const pair = feature(0, tag, headTag, side);
    return [
      pair,
      feature(1, word.lower, side),
      feature(2, word.lower, headTag),
      feature(3, tag, headWord.lower, side),
      feature(4, pair, Math.min(Math.abs(head - at), 5)),
      feature(5, pair, word.endings[1]),
      feature(6, pair, headWord.endings[1]),
      feature(7, tag, side, tags[at - 1] ?? -1, tags[at + 1] ?? -1),
      feature(8, headTag, side),
      feature(9, tag, side),
      ...children[at].flatMap((child) => [
        feature(10, headTag, side, tags[child], Number(child < at)),
        feature(11, headTag, words[child].lower),
      ]),
      ...children[head]
        .filter((sibling) => sibling !== at)
        .map((sibling) => feature(12, pair, tags[sibling], Number(sibling < at), Number(sibling < head))),
    ];
  });
}
