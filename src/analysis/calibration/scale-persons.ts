import type { Dataset } from "../../domain/dataset.js";
import { indices } from "../../psychometrics/response-matrix.js";
import type { CountedResponses } from "./counted-responses.js";
import type { FittedScale } from "./fitted-scale.js";

/** Where students answered different questions, those within this many logits count as equally able. */
const STRATUM_WIDTH = 0.3;

/** What comparisons between responses need to know of each person on a scale. */
export class ScalePersons {
  /** On the scale's own questions. */
  readonly marks: Float64Array;
  readonly ability: Float64Array;
  /** 0, 1 or 2: the weakest, middle or strongest third. */
  readonly third: Uint8Array;
  /** The raw score's rank where everyone answered the same questions, and otherwise a band of ability. */
  readonly stratum: Uint32Array;
  readonly stratumCount: number;
  readonly sectionNames: string[];
  /** Null where there are no sections. */
  readonly sections: number[][] | null;

  constructor(dataset: Dataset, counted: CountedResponses, scale: FittedScale) {
    const { matrix, groups, credits, questions, persons } = scale.data;
    const { groupOf, size } = groups;
    const values = Float64Array.from(
      credits.flatMap((own, item) => own.map((credit) => credit * counted.worth[questions[item]])),
    );
    const marks = (this.marks = new Float64Array(persons.length));
    for (let person = 0; person < persons.length; person++) {
      let total = 0;
      for (let entry = matrix.start[person], end = matrix.start[person + 1]; entry < end; entry++) {
        total += values[matrix.stepStart[matrix.item[entry]] + matrix.item[entry] + matrix.score[entry]];
      }
      marks[person] = total;
    }

    const wle = scale.reportedWle;
    this.ability = new Float64Array(persons.length).map((_, person) => wle[groupOf[person]]);
    const thirds = thirdsOf(wle, size, persons.length);
    this.third = new Uint8Array(persons.length).map((_, person) => thirds[groupOf[person]]);

    const bands = scale.wle.ability.map((ability, group) =>
      groups.forms.length === 1 ? group : Math.round(ability / STRATUM_WIDTH),
    );
    const lowest = bands.reduce((least, band) => Math.min(least, band));
    this.stratum = new Uint32Array(persons.length).map((_, person) => bands[groupOf[person]] - lowest);
    this.stratumCount = 1 + bands.reduce((most, band) => Math.max(most, band)) - lowest;

    const sectionsOf = (person: number): string[] => dataset.students[counted.studentOf[person]].sections;
    const names = new Set<string>();
    for (const person of persons) for (const name of sectionsOf(person)) names.add(name);
    this.sectionNames = [...names].sort();
    const place = new Map(this.sectionNames.map((name, index) => [name, index]));
    this.sections =
      names.size === 0
        ? null
        : Array.from(persons, (person) => [...new Set(sectionsOf(person))].map((name) => place.get(name)!));
  }
}

/** By score group. Equally able students stay together, in the third that holds their middle. */
function thirdsOf(ability: Float64Array, size: Uint32Array, persons: number): Uint8Array {
  const order = indices(ability.length).sort((a, b) => ability[a] - ability[b]);
  const thirds = new Uint8Array(ability.length);
  for (let first = 0, below = 0, end; first < order.length; first = end) {
    let tied = 0;
    for (end = first; end < order.length && ability[order[end]] < ability[order[first]] + 1e-6; end++)
      tied += size[order[end]];
    for (let place = first; place < end; place++) thirds[order[place]] = (3 * (below + tied / 2)) / persons;
    below += tied;
  }
  return thirds;
}
