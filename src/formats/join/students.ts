import type { DatasetStudent, StudentAlias } from "../../domain/dataset.js";
import { idKey } from "../reports.js";

export interface JoinedStudents {
  students: DatasetStudent[];
  /** For each side, by its student: the joined one. */
  base: number[];
  incoming: number[];
}

/** Only an alias proves that two students are one. A student who has the aliases of two proves that they are. */
export function joinStudents(base: DatasetStudent[], incoming: DatasetStudent[]): JoinedStudents {
  const all = [...base, ...incoming];
  const forward = [...all.keys()];
  const resolve = (index: number): number => (forward[index] === index ? index : resolve(forward[index]));
  const holders = new Map<string, number>();
  all.forEach((student, index) => {
    for (const alias of student.aliases) {
      const holder = holders.get(aliasKey(alias));
      if (holder === undefined) {
        holders.set(aliasKey(alias), index);
        continue;
      }
      const [kept, gone] = [resolve(holder), resolve(index)].sort((a, b) => a - b);
      if (kept === gone) continue;
      if (haveOtherAccounts(all[kept], all[gone])) {
        const own = resolve(index);
        all[own] = { ...all[own], aliases: all[own].aliases.filter((other) => aliasKey(other) !== aliasKey(alias)) };
        continue;
      }
      all[kept] = merged(all[kept], all[gone]);
      forward[gone] = kept;
    }
  });

  const students: DatasetStudent[] = [];
  const places: number[] = [];
  all.forEach((student, index) => {
    places.push(forward[index] === index ? students.push(student) - 1 : places[resolve(index)]);
  });
  return { students, base: places.slice(0, base.length), incoming: places.slice(base.length) };
}

export function aliasKey({ kind, value }: StudentAlias): string {
  return `${kind} ${kind === "FILE_ID" || kind === "SIS_ID" ? idKey(value) : value}`;
}

/** Two accounts in one LMS are two students, even with one email between them. */
function haveOtherAccounts(a: DatasetStudent, b: DatasetStudent): boolean {
  return ["LMS_ID", "LTI_SUBJECT"].some((account) => {
    const [first, second] = [a, b].map(({ aliases }) => aliases.filter(({ kind }) => kind === account));
    return first.length > 0 && second.length > 0 && !first.some(({ value }) => second.some((id) => id.value === value));
  });
}

function merged(kept: DatasetStudent, gone: DatasetStudent): DatasetStudent {
  return {
    ...kept,
    aliases: [
      ...kept.aliases,
      ...gone.aliases.filter((alias) => !kept.aliases.some((own) => aliasKey(own) === aliasKey(alias))),
    ],
    name: kept.name ?? gone.name,
    sections: [...new Set([...kept.sections, ...gone.sections])],
  };
}
