import { bucketed, itemCount, personCount, type ResponseMatrix } from "./response-matrix.js";

/** Union-find. */
export class Links {
  private readonly parent: Uint32Array;

  constructor(size: number) {
    this.parent = new Uint32Array(size).map((_, index) => index);
  }

  root(member: number): number {
    const { parent } = this;
    while (parent[member] !== member) member = parent[member] = parent[parent[member]];
    return member;
  }

  /** Says whether they were apart. */
  join(a: number, b: number): boolean {
    const first = this.root(a);
    const second = this.root(b);
    this.parent[second] = first;
    return first !== second;
  }
}

export interface LinkedGroup {
  items: number[];
  persons: Uint32Array;
}

/** Splits the usable items into groups that no person connects. Nothing in the data compares one group with another. */
export function linkedGroups(matrix: ResponseMatrix, usable: readonly boolean[]): LinkedGroup[] {
  const { start, item } = matrix;
  const links = new Links(itemCount(matrix));
  const firstItem = new Int32Array(personCount(matrix)).fill(-1);
  let apart = usable.filter(Boolean).length;
  for (let person = 0; person < firstItem.length; person++) {
    for (let entry = start[person]; entry < start[person + 1]; entry++) {
      if (!usable[item[entry]]) continue;
      if (firstItem[person] < 0) firstItem[person] = item[entry];
      else if (links.join(firstItem[person], item[entry])) apart--;
      if (apart === 1) break;
    }
  }
  const roots = (members: Int32Array): Int32Array => members.map((member) => (member < 0 ? -1 : links.root(member)));
  const items = bucketed(roots(Int32Array.from(usable, (use, index) => (use ? index : -1))), usable.length);
  const persons = bucketed(roots(firstItem), usable.length);
  return usable.flatMap((_, root) =>
    persons.start[root] === persons.start[root + 1]
      ? []
      : {
          items: [...items.order.subarray(items.start[root], items.start[root + 1])],
          persons: persons.order.subarray(persons.start[root], persons.start[root + 1]),
        },
  );
}
