import { useEffect, useState } from "react";
import { ApiError, graphql, refresh, request } from "../api";
import { Store, useStore } from "../api/store";

const Save = graphql(`
  mutation AnswersSave($attemptId: ID!, $answers: [AnswerInput!]!) {
    answersSave(input: { attemptId: $attemptId, answers: $answers }) {
      secondsLeft
      userErrors {
        code
        message
      }
    }
  }
`);

/** A student who types on is saved this often, and so loses no more than this. */
const SAVE_MS = 2000;
const RETRY_MS = 3000;

export interface Answer {
  chosen: number[];
  text: string;
}

interface DraftState {
  /** What was entered on this page, by position. */
  edits: Record<number, Answer>;
  saved: boolean;
  error: Error | null;
  /** The server's latest word on the time. */
  clock: { secondsLeft: number | null; at: number } | null;
}

/** Sends one request at a time, so that an older answer never arrives after a newer one. */
class Autosave {
  readonly state = new Store<DraftState>({ edits: {}, saved: true, error: null, clock: null });
  private readonly unsaved = new Map<number, Answer>();
  private queue: Promise<unknown> = Promise.resolve();
  private timer: number | undefined;

  constructor(private readonly attemptId: string) {}

  edit(position: number, answer: Answer): void {
    this.unsaved.set(position, answer);
    this.update({ edits: { ...this.state.get().edits, [position]: answer }, saved: false });
    this.saveIn(SAVE_MS);
  }

  /** Resolves, with the seconds left, once all that was entered is saved. */
  flush(): Promise<number | null> {
    const saving = this.queue.then(() => this.send());
    this.queue = saving.catch(() => null);
    return saving;
  }

  private saveIn(delay: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.unsaved.size > 0) void this.flush();
    }, delay);
  }

  private async send(): Promise<number | null> {
    const batch = [...this.unsaved];
    try {
      const answers = batch.map(([position, answer]) => ({ position, ...answer }));
      const { secondsLeft = null } = (await request(Save, { attemptId: this.attemptId, answers })).answersSave;
      for (const [position, answer] of batch) if (this.unsaved.get(position) === answer) this.unsaved.delete(position);
      this.update({ saved: this.unsaved.size === 0, error: null, clock: { secondsLeft, at: Date.now() } });
      return secondsLeft;
    } catch (error) {
      this.update({ error: error as Error });
      const over = error instanceof ApiError && ["TIME_UP", "ALREADY_SUBMITTED", "NOT_FOUND"].includes(error.code);
      if (over) void refresh();
      else this.saveIn(RETRY_MS);
      throw error;
    }
  }

  private update(changes: Partial<DraftState>): void {
    this.state.set({ ...this.state.get(), ...changes });
  }
}

export function useAutosave(attemptId: string): [DraftState, Pick<Autosave, "edit" | "flush">] {
  const [autosave] = useState(() => new Autosave(attemptId));
  const state = useStore(autosave.state);
  useEffect(() => {
    if (state.saved) return;
    const warn = (event: Event): void => {
      void autosave.flush();
      event.preventDefault();
    };
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [autosave, state.saved]);
  return [state, autosave];
}
