import { cached } from "../../domain/collections.js";
import { DatasetBuilder } from "../../domain/dataset-builder.js";
import type { Dataset } from "../../domain/dataset.js";
import { tableReader } from "../reader.js";
import { idKey } from "../reports.js";
import { cellAt, columnOf, findHeader, isMissing, widthOf, type Row, type Table } from "../table/table.js";
import { SECTION_KEYS, STUDENT_KEYS, studentAlias } from "./students.js";

interface GroupsLayout {
  header: Row;
  student: number;
  section: number;
  name: number;
}

export const groupsReader = tableReader("Students' groups", groupsLayout, readGroups);

function groupsLayout(table: Table): GroupsLayout | null {
  return findHeader(table, (header) => {
    const [student, section, name] = [STUDENT_KEYS, SECTION_KEYS, ["name"]].map((keys) => columnOf(header, keys));
    const others = [...Array(widthOf(header)).keys()].filter(
      (column) => ![student, section, name].includes(column) && cellAt(header, column) !== "",
    );
    return student >= 0 && section >= 0 && others.length === 0 ? { header, student, section, name } : null;
  });
}

function readGroups(table: Table, layout: GroupsLayout): Dataset {
  const builder = new DatasetBuilder();
  const students = new Map<string, number>();
  table.forEachRow(layout.header, (row) => {
    const [id, section, name] = [layout.student, layout.section, layout.name].map((column) => cellAt(row, column));
    if (id === "" || isMissing(section)) return;
    const alias = studentAlias(id);
    const student = cached(students, idKey(alias.value), () =>
      builder.addStudent({ id, aliases: [alias], name: name || null }),
    );
    const { sections } = builder.students[student];
    if (!sections.includes(section)) sections.push(section);
  });
  return builder.build();
}
