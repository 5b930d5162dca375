import type { ResponseTable } from "./dataset.js";

export interface ResponseDetail {
  text?: string | null;
  chosen?: number;
  id?: string | null;
}

/** Collects responses in any order. It is quickest, and copies nothing, when they come attempt by attempt. */
export class ResponseTableBuilder {
  private length = 0;
  private question = new Uint32Array(0);
  private status = new Uint8Array(0);
  private score = new Float64Array(0);
  private chosen: Uint32Array | null = null;
  private text: (string | null)[] | null = null;
  private id: (string | null)[] | null = null;
  /** Runs of consecutive rows that share an attempt. */
  private readonly runAttempt: number[] = [];
  private readonly runStart: number[] = [];

  /** Makes room for this many rows in all. Room that is never written to takes no memory. */
  reserve(rows: number): void {
    if (rows <= this.question.length) return;
    this.question = copyInto(new Uint32Array(rows), this.question);
    this.status = copyInto(new Uint8Array(rows), this.status);
    this.score = copyInto(new Float64Array(rows), this.score);
    this.chosen &&= copyInto(new Uint32Array(rows), this.chosen);
  }

  add(attempt: number, question: number, status: number, score: number, detail?: ResponseDetail): void {
    const row = this.length++;
    if (row === this.question.length) this.reserve(Math.max(256, row * 2));
    if (row === 0 || attempt !== this.runAttempt[this.runAttempt.length - 1]) {
      this.runAttempt.push(attempt);
      this.runStart.push(row);
    }
    this.question[row] = question;
    this.status[row] = status;
    this.score[row] = score;
    if (detail === undefined) return;
    if (detail.chosen) (this.chosen ??= new Uint32Array(this.question.length))[row] = detail.chosen;
    if (detail.text != null) padded((this.text ??= []), row).push(detail.text);
    if (detail.id != null) padded((this.id ??= []), row).push(detail.id);
  }

  build(attemptCount: number): ResponseTable {
    const { length, runAttempt, runStart } = this;
    const runEnd = (run: number): number => (run + 1 < runStart.length ? runStart[run + 1] : length);
    const start = new Uint32Array(attemptCount + 1);
    runAttempt.forEach((attempt, run) => (start[attempt + 1] += runEnd(run) - runStart[run]));
    for (let attempt = 0; attempt < attemptCount; attempt++) start[attempt + 1] += start[attempt];

    const table: ResponseTable = {
      start,
      question: this.question.subarray(0, length),
      status: this.status.subarray(0, length),
      score: this.score.subarray(0, length),
      chosen: this.chosen?.subarray(0, length) ?? null,
      text: this.text && padded(this.text, length),
      ...(this.id && { id: padded(this.id, length) }),
    };
    if (runAttempt.every((attempt, run) => run === 0 || attempt > runAttempt[run - 1])) return table;

    const next = start.slice();
    const order = new Uint32Array(length);
    runAttempt.forEach((attempt, run) => {
      for (let row = runStart[run]; row < runEnd(run); row++) order[next[attempt]++] = row;
    });
    const { question, status, score, chosen, text, id } = table;
    return {
      start,
      question: order.map((row) => question[row]),
      status: status.map((_, at) => status[order[at]]),
      score: score.map((_, at) => score[order[at]]),
      chosen: chosen && order.map((row) => chosen[row]),
      text: text && text.map((_, at) => text[order[at]]),
      ...(id && { id: id.map((_, at) => id[order[at]]) }),
    };
  }
}

function copyInto<Column extends Uint8Array | Uint32Array | Float64Array>(target: Column, source: Column): Column {
  target.set(source);
  return target;
}

function padded(column: (string | null)[], length: number): (string | null)[] {
  while (column.length < length) column.push(null);
  return column;
}
