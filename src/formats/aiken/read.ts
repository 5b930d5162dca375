import type { Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { questionContent } from "../../domain/question.js";
import { tidy } from "../html/tidy.js";
import { QuestionFile } from "../question-file.js";
import { shorten } from "../tally.js";

const OPTION = /^\(?([a-z])[.)]\s*(.*)$/i;
const ANSWER = /^(?:correct\s+)?answer\s*:\s*(.*)$/i;
const FORM = 'In Aiken, the question is followed by options such as "A) Paris", then by a line such as "ANSWER: A".';

export function readAiken(name: string, text: string): Dataset {
  const file = new QuestionFile(name);
  let stem: string[] = [];
  let options: string[] = [];
  let start = 0;
  const nearlyAiken = (line: number, cause: string): never => {
    throw new FileError(name, `line ${line}`, `this is nearly Aiken, but ${cause} ${FORM}`);
  };
  const lacksAnswer = (): never =>
    nearlyAiken(start, `"${shorten(stem.join(" "))}" has no ANSWER line after its options.`);

  for (const [index, untrimmed] of text.split(/\r\n?|\n/).entries()) {
    const line = tidy(untrimmed);
    if (line === "") continue;
    const [, label, option] = OPTION.exec(line) ?? [];
    const answer = ANSWER.exec(line)?.[1];
    if (answer !== undefined) {
      if (options.length < 2) nearlyAiken(index + 1, "this answer follows fewer than two options.");
      const letter =
        /^\(?([a-z])(?:[.)].*)?$/i.exec(answer)?.[1] ??
        nearlyAiken(index + 1, `"${shorten(answer)}" is not one option's letter.`);
      const right = position(letter);
      if (right >= options.length) nearlyAiken(index + 1, `there is no option ${letter}.`);
      const content = questionContent({
        type: "SINGLE_CHOICE",
        name: shorten(stem.join(" ")),
        text: stem.join("\n"),
        options: options.map((text, at) => ({ text, html: null, correct: at === right, credit: at === right ? 1 : 0 })),
      });
      file.addQuestion({ id: content.name, content });
      [stem, options] = [[], []];
    } else if (label !== undefined && stem.length > 0 && position(label) === options.length && !/^.\.\w\./.test(line)) {
      options.push(option);
    } else if (/^\*\s*\(?[a-z][.)]/i.test(line)) {
      nearlyAiken(index + 1, "the right option is marked with a star.");
    } else if (options.length === 0) {
      if (stem.push(line) === 1) start = index + 1;
    } else if (label !== undefined) {
      nearlyAiken(index + 1, `option ${label} stands where option ${String.fromCharCode(65 + options.length)} should.`);
    } else {
      lacksAnswer();
    }
  }
  if (options.length > 0) lacksAnswer();
  if (stem.length > 0) nearlyAiken(start, `"${shorten(stem.join(" "))}" has no options.`);
  return file.finish(FORM);
}

function position(letter: string): number {
  return letter.toUpperCase().charCodeAt(0) - 65;
}
