export interface UnigramDefinition {
  type: "Unigram";
  vocab: [piece: string, logProbability: number][];
  unk_id: number;
}

/** SentencePiece scores an unknown character this far below its rarest piece. */
const UNKNOWN_PENALTY = 10;

/**
 * SentencePiece's segmentation (Kudo 2018) over a trie in typed arrays. The library's own takes seconds to load a
 * multilingual vocabulary, and segments too slowly to keep a GPU fed.
 */
export class Unigram {
  /** An open-addressed table of edges, each the parent node and a character. A node is the slot of the edge into it. */
  private readonly parents: Int32Array;
  private readonly characters: Uint16Array;
  /** By node: the piece that ends there, or -1. */
  private readonly pieces: Int32Array;
  private readonly scores: Float64Array;
  private readonly unknown: number;
  private readonly root: number;

  /** The `reserved` pieces are control tokens, which no text can spell. */
  constructor({ vocab, unk_id: unknown }: UnigramDefinition, reserved: Set<number>) {
    const slots = 2 ** Math.ceil(Math.log2(vocab.reduce((sum, [piece]) => sum + piece.length, 2)));
    this.parents = new Int32Array(slots).fill(-1);
    this.characters = new Uint16Array(slots);
    this.pieces = new Int32Array(slots).fill(-1);
    this.scores = Float64Array.from(vocab, ([, score]) => score);
    this.scores[unknown] = this.scores.reduce((a, b) => Math.min(a, b)) - UNKNOWN_PENALTY;
    this.unknown = unknown;
    this.root = slots;
    vocab.forEach(([piece], id) => {
      if (reserved.has(id) || piece === "") return;
      let node = this.root;
      for (let at = 0; at < piece.length; at++) {
        const slot = this.slot(node, piece.charCodeAt(at));
        this.parents[slot] = node;
        this.characters[slot] = piece.charCodeAt(at);
        node = slot;
      }
      this.pieces[node] = id;
    });
  }

  /** The likeliest pieces, by Viterbi's algorithm. A run of unknown characters is one piece. */
  segment(word: string): number[] {
    const best = new Array<number>(word.length + 1).fill(-Infinity);
    const starts = new Array<number>(word.length + 1).fill(0);
    const lastPieces = starts.slice();
    const offer = (start: number, end: number, piece: number): void => {
      const score = best[start] + this.scores[piece];
      if (score <= best[end]) return;
      best[end] = score;
      starts[end] = start;
      lastPieces[end] = piece;
    };
    best[0] = 0;
    for (let start = 0; start < word.length;) {
      const next = start + (word.codePointAt(start)! > 0xffff ? 2 : 1);
      for (let end = start, node = this.root; end < word.length;) {
        node = this.slot(node, word.charCodeAt(end++));
        if (this.parents[node] < 0) break;
        if (this.pieces[node] >= 0) offer(start, end, this.pieces[node]);
      }
      // It loses to any piece that is this one character.
      offer(start, next, this.unknown);
      start = next;
    }
    const ids: number[] = [];
    for (let end = word.length; end > 0; end = starts[end]) {
      if (lastPieces[end] !== this.unknown || ids.at(-1) !== this.unknown) ids.push(lastPieces[end]);
    }
    return ids.reverse();
  }

  /** Where that edge is, or would go. */
  private slot(parent: number, character: number): number {
    const mask = this.root - 1;
    const mixed = Math.imul(parent, 0x9e3779b1) ^ Math.imul(character, 0x85ebca6b);
    let slot = (mixed ^ (mixed >>> 15)) & mask;
    while (this.parents[slot] >= 0 && (this.parents[slot] !== parent || this.characters[slot] !== character)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
