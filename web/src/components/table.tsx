import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { number, texts } from "../i18n";
import { Button } from "./controls";

const t = texts({
  previous: ["Previous", "Zurück"],
  next: ["Next", "Weiter"],
  range: [
    (from: string, to: string, total: string) => `${from}–${to} of ${total}`,
    (from, to, total) => `${from}–${to} von ${total}`,
  ],
});

export interface Column<Row> {
  head: string;
  cell(row: Row, index: number): ReactNode;
  /** `number` aligns to the right; `action` does too, and hides the heading. */
  kind?: "number" | "action";
  className?: string;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: (Column<Row> | false | null | undefined)[];
}

/** On a narrow screen each row becomes a block, with the headings beside its cells. */
export function Table<Row>({ label, rows, columns }: TableProps<Row>) {
  const shown = columns.filter((column) => !!column);
  const classOf = ({ kind = undefined, className = "" }: Column<Row>): string => `${kind ?? ""} ${className}`;
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {shown.map((column, at) => (
            <th key={at} scope="col" className={classOf(column)}>
              <span className={column.kind === "action" ? "unseen" : undefined}>{column.head}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={(row as { id?: string }).id ?? index}>
            {shown.map((column, at) => (
              <td
                key={at}
                className={classOf(column)}
                data-head={at > 0 && column.kind !== "action" ? column.head : undefined}
              >
                {column.cell(row, index)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export interface Paging {
  /** Spread these into the query's variables. */
  variables: { first: number; after: string | null };
  cursors: string[];
  go(cursors: string[]): void;
}

/** Starts again at the first page whenever `filter` changes. */
export function usePaging(first: number, filter: unknown = null): Paging {
  const key = JSON.stringify(filter);
  const [state, setState] = useState({ key, cursors: [] as string[] });
  if (state.key !== key) setState({ key, cursors: [] });
  const cursors = state.key === key ? state.cursors : [];
  return {
    variables: { first, after: cursors.at(-1) ?? null },
    cursors,
    go: (next) => setState({ key, cursors: next }),
  };
}

interface Connection {
  totalCount: number;
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

export function Pager({
  paging: { variables, cursors, go },
  of: { totalCount, pageInfo },
}: {
  paging: Paging;
  of: Connection;
}) {
  if (cursors.length === 0 && !pageInfo.hasNextPage) return null;
  const skipped = cursors.length * variables.first;
  const turn = (next: string[], button: Element): void => {
    go(next);
    button.closest(".card")?.scrollIntoView();
  };
  return (
    <div className="pager">
      <span className="muted" role="status">
        {t.range(number(skipped + 1), number(Math.min(skipped + variables.first, totalCount)), number(totalCount))}
      </span>
      <Button busy={cursors.length === 0} onClick={(event) => turn(cursors.slice(0, -1), event.currentTarget)}>
        <ChevronLeft /> {t.previous}
      </Button>
      <Button
        busy={!pageInfo.hasNextPage || pageInfo.endCursor === variables.after}
        onClick={(event) => turn([...cursors, pageInfo.endCursor!], event.currentTarget)}
      >
        {t.next} <ChevronRight />
      </Button>
    </div>
  );
}
