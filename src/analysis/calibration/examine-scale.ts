import type { QuestionStatistics } from "../../domain/calibration.js";
import type { Dataset } from "../../domain/dataset.js";
import { ItemInspector } from "../../psychometrics/item-fit.js";
import { fitOutsideItem, type OutsideResponses } from "../../psychometrics/outside-item.js";
import { forEachQ3 } from "../../psychometrics/q3.js";
import { type Columns, columnsOf } from "../../psychometrics/response-matrix.js";
import { variance } from "../../psychometrics/statistics.js";
import { ChoiceHabits } from "../flags/choice-habits.js";
import { curveFlag } from "../flags/curve.js";
import { dependenceFlag, mayDepend } from "../flags/dependence.js";
import { anchorDriftFlag, driftFlag, unfairFlag } from "../flags/groups.js";
import { choiceCounts, miskeyFlag } from "../flags/miskey.js";
import { labelOf } from "../flags/wording.js";
import { abilityGroups } from "./ability-groups.js";
import { varies } from "./categories.js";
import type { CountedResponses } from "./counted-responses.js";
import type { FittedScale } from "./fitted-scale.js";
import { seWithMachineMarks } from "./machine-marks.js";
import { QuestionResponses } from "./question-responses.js";
import { ScalePersons } from "./scale-persons.js";
import type { Sittings } from "./sittings.js";

type Findings = Omit<QuestionStatistics, "responses" | "facility" | "notes">;

/** Fewer students in common than this make a Q3 mere noise. */
const FEWEST_FOR_Q3 = 10;

interface Partner {
  item: number;
  q3: number;
  strength: number;
}

/** Works out everything about a scale's questions that goes beyond their difficulty. */
export class ScaleExaminer {
  readonly meanQ3: number | null;
  private readonly persons: ScalePersons;
  private readonly columns: Columns;
  private readonly inspector: ItemInspector;
  private readonly partners: (Partner | undefined)[] = [];
  private readonly habits: ChoiceHabits;
  private readonly pairCounts: Uint32Array;
  private readonly varied: boolean[];

  constructor(
    private readonly dataset: Dataset,
    private readonly counted: CountedResponses,
    private readonly sittings: Sittings,
    readonly scale: FittedScale,
  ) {
    const { matrix, groups, fit, questions } = scale.data;
    this.persons = new ScalePersons(dataset, counted, scale);
    this.columns = columnsOf(matrix);
    this.inspector = new ItemInspector(scale.posteriors, this.columns);
    this.habits = new ChoiceHabits(
      dataset.responses.chosen
        ? questions
            .map((question, item) => choiceCounts(dataset.questions[question].content, this.chosenIn(item)))
            .filter((counts) => counts !== null)
        : [],
    );
    this.pairCounts = new Uint32Array(questions.length);
    const varied = (this.varied = questions.map((question) => varies(counted.categories[question]!)));
    let total = 0;
    let pairs = 0;
    const consider = (item: number, other: number, q3: number, strength: number): void => {
      this.pairCounts[item]++;
      const held = this.partners[item];
      const tied = held && Math.abs(strength - held.strength) < 1e-6;
      if (!held || (tied ? this.idOf(other) < this.idOf(held.item) : strength > held.strength)) {
        this.partners[item] = { item: other, q3, strength };
      }
    };
    forEachQ3({ matrix, columns: this.columns, groups }, fit, scale.wle.ability, (first, second, q3, persons) => {
      // Where everyone has the same mark, the residuals follow the abilities alone.
      if (persons < FEWEST_FOR_Q3 || !varied[first] || !varied[second]) return;
      total += q3;
      pairs++;
      consider(first, second, q3, q3 * Math.sqrt(persons));
      consider(second, first, q3, q3 * Math.sqrt(persons));
    });
    this.meanQ3 = pairs > 0 ? total / pairs : null;
  }

  examine(item: number): Findings {
    const { dataset, scale, persons, sittings } = this;
    const { content } = dataset.questions[scale.data.questions[item]];
    const responses = this.responsesTo(item);
    const { fit, rest } = this.inspector.inspect(item);
    const options = responses.options(dataset.responses, content.options.length);
    const { sections } = persons;
    const { ofRow } = sittings;
    const alone = sittings.names.map((_, sitting) => [sitting]);
    const bySection = sections
      ? responses.compare(persons.sectionNames, (index) => sections[responses.person[index]])
      : [];
    const bySitting = ofRow ? responses.compare(sittings.names, (index) => alone[ofRow[responses.origin![index]]]) : [];

    const chosen = options.length > 0 ? this.chosenIn(item) : null;
    const broken = curveFlag(responses.passed, rest, fit, chosen && miskeyFlag(content, chosen, rest, this.habits));
    const measure = scale.measure(item);
    const flags = [
      broken,
      driftFlag(bySitting) ?? anchorDriftFlag(measure, scale.population, scale.drifted.get(item)),
      unfairFlag(bySection),
      this.dependence(item, responses),
    ];
    const partner = this.partners[item];
    const varied = this.varied[item];
    return {
      measure,
      itemRest: responses.itemRest(),
      infit: varied ? fit.infit : null,
      outfit: varied ? fit.outfit : null,
      abilityGroups: abilityGroups(rest, responses.score, measure.credits, scale.shift),
      options,
      sections: bySection,
      sittings: bySitting,
      closest: partner ? { questionId: this.idOf(partner.item), q3: partner.q3 } : null,
      flags: flags.filter((flag) => flag !== null),
    };
  }

  /** For a question that the instructor has excluded, given its responses from this scale's persons. */
  examineOutsider(question: number, column: Omit<Columns, "start">): Partial<Findings> {
    const { scale, counted, dataset } = this;
    const { credits } = counted.categories[question]!;
    const cells = new Map<number, OutsideResponses>();
    column.person.forEach((person, index) => {
      const group = scale.data.groups.groupOf[person];
      const score = column.score[index];
      const key = group * credits.length + score;
      const ability = { mean: scale.eap.ability[group], sd: scale.eap.se[group] };
      cells.set(key, { ability, score, count: (cells.get(key)?.count ?? 0) + 1 });
    });
    const rest = Float64Array.from(column.person, (person) => scale.eap.ability[scale.data.groups.groupOf[person]]);
    const prior = { mean: 0, sd: Math.max(1.5, Math.sqrt(variance(scale.data.fit.difficulties))) };
    const { steps, stepSe, se } = fitOutsideItem([...cells.values()], credits.length - 1, prior);
    const byScore = credits.map((credit) => credit * counted.worth[question]);
    const responses = new QuestionResponses(this.persons, column.person, column.score, column.origin, {
      byScore,
      inTotals: false,
    });
    return {
      measure: scale.measureOf(
        steps,
        stepSe,
        seWithMachineMarks(se[0], steps.length, counted.markErrors[question]),
        credits,
      ),
      itemRest: responses.itemRest(),
      abilityGroups: abilityGroups(rest, column.score, credits, scale.shift),
      options: responses.options(dataset.responses, dataset.questions[question].content.options.length),
    };
  }

  private chosenIn(item: number): Uint32Array {
    const { start, origin } = this.columns;
    return origin!.subarray(start[item], start[item + 1]).map((row) => this.dataset.responses.chosen![row]);
  }

  private idOf(item: number): string {
    return this.dataset.questions[this.scale.data.questions[item]].id;
  }

  private responsesTo(item: number): QuestionResponses {
    const { start, person, score, origin } = this.columns;
    const { credits, questions } = this.scale.data;
    const byScore = credits[item].map((credit) => credit * this.counted.worth[questions[item]]);
    const range = [start[item], start[item + 1]];
    const rows = origin && origin.subarray(...range);
    return new QuestionResponses(this.persons, person.subarray(...range), score.subarray(...range), rows, {
      byScore,
      inTotals: true,
    });
  }

  private dependence(item: number, responses: QuestionResponses): Findings["flags"][number] | null {
    const partner = this.partners[item];
    if (!partner || !mayDepend(partner.q3, this.meanQ3!)) return null;
    const other = this.responsesTo(partner.item);
    const outcome = new Int8Array(this.persons.marks.length).fill(-1);
    other.person.forEach((person, index) => (outcome[person] = other.passed[index]));
    const groups = [[], [0]];
    const label = labelOf(this.dataset.questions[this.scale.data.questions[partner.item]]);
    const [comparison] = responses.compare([label], (index) => groups[outcome[responses.person[index]]] ?? null);
    return dependenceFlag(comparison, Math.max(this.pairCounts[item], this.pairCounts[partner.item]));
  }
}
