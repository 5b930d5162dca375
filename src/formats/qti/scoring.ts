import { limited } from "../question-file.js";
import { parseNumber } from "../table/numbers.js";
import { all, descendants, first, isElement, textOf, type Element } from "../xml/element.js";

/** One of an item's `respcondition` rules. */
export interface Rule {
  /** The share of the marks that it gives; 0 for a rule that only shows feedback. */
  credit: number;
  /** The answers that it asks for, leaving out those that it asks to be absent. */
  values: { response: string; value: string }[];
  /** For a number: its lowest and highest value. */
  range: [number, number] | null;
  feedback: string[];
}

export function rulesOf(item: Element): Rule[] {
  const rules = limited(all(item, "resprocessing/respcondition")).map((rule) => {
    const condition = first(rule, "conditionvar");
    const bound = (...names: string[]): number | null =>
      parseNumber(textOf(names.flatMap((name) => descendants(condition, name))[0]));
    const [low, high] = [bound("vargte", "vargt"), bound("varlte", "varlt")];
    const change = first(rule, "setvar");
    const points = parseNumber(textOf(change)) ?? 0;
    return {
      credit: change?.attributes.action === "Subtract" ? -points : points,
      values: limited(wanted(condition)),
      range: low === null || high === null ? null : ([low, high] as [number, number]),
      feedback: all(rule, "displayfeedback").map(({ attributes }) => attributes.linkrefid),
    };
  });
  // Canvas scores out of 100, and other tools out of 1 or the item's points.
  const best = rules.reduce((most, rule) => Math.max(most, rule.credit), 0) || 1;
  return rules.map((rule) => ({ ...rule, credit: rule.credit / best }));
}

function wanted(condition: Element | undefined): Rule["values"] {
  return (condition?.children ?? []).filter(isElement).flatMap((test) => {
    if (test.name === "varequal") return [{ response: test.attributes.respident, value: textOf(test).trim() }];
    return test.name === "not" ? [] : wanted(test);
  });
}
