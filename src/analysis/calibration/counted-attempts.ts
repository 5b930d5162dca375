import { type AttemptRule, type Dataset, ResponseStatus } from "../../domain/dataset.js";
import { bucketed, offsets } from "../../psychometrics/response-matrix.js";

/** Student `s` owns the attempts from `start[s]` up to `start[s + 1]`, oldest first. */
export interface CountedAttempts {
  start: Uint32Array;
  attempt: Uint32Array;
}

/** The finished attempts that the rule keeps: one for each student and quiz, or all. */
export function countedAttempts(dataset: Dataset, rule: AttemptRule): CountedAttempts {
  const { attempts, students } = dataset;
  const byStudent = bucketed(
    Int32Array.from(attempts, (attempt) => (attempt.finished ? attempt.student : -1)),
    students.length,
  );
  const kept = new Uint32Array(attempts.length);
  const counts = new Uint32Array(students.length);
  let size = 0;
  for (let student = 0; student < students.length; student++) {
    const first = byStudent.start[student];
    const end = byStudent.start[student + 1];
    const own =
      end - first === 1 ? [byStudent.order[first]] : choose(dataset, [...byStudent.order.subarray(first, end)], rule);
    for (const attempt of own) kept[size++] = attempt;
    counts[student] = own.length;
  }
  return { start: offsets(counts), attempt: kept.subarray(0, size) };
}

function choose(dataset: Dataset, own: number[], rule: AttemptRule): number[] {
  const { attempts } = dataset;
  let chosen = own.sort((a, b) => attempts[a].number - attempts[b].number);
  if (rule !== "ALL") {
    const byQuiz = new Map<number, number>();
    for (const attempt of own) {
      const held = byQuiz.get(attempts[attempt].quiz);
      if (
        held === undefined ||
        rule === "LAST" ||
        (rule === "BEST" && total(dataset, attempt) > total(dataset, held) + 1e-9)
      ) {
        byQuiz.set(attempts[attempt].quiz, attempt);
      }
    }
    chosen = [...byQuiz.values()];
  }
  const dated = chosen.every((attempt) => attempts[attempt].startedAt !== null);
  return chosen.sort(
    (a, b) => (dated ? attempts[a].startedAt! - attempts[b].startedAt! : 0) || attempts[a].quiz - attempts[b].quiz,
  );
}

function total({ responses }: Dataset, attempt: number): number {
  let marks = 0;
  for (let row = responses.start[attempt]; row < responses.start[attempt + 1]; row++) {
    if (responses.status[row] === ResponseStatus.MARKED) marks += responses.score[row];
  }
  return marks;
}
