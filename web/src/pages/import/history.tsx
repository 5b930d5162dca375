import { useState } from "react";
import { Link } from "react-router";
import { ApiError, useAction, useData } from "../../api";
import { useCourse } from "../../app/course";
import {
  Badge,
  Button,
  Card,
  ErrorNote,
  FormDialog,
  Pager,
  ServerText,
  Table,
  toast,
  type Tone,
  usePaging,
} from "../../components";
import type { ImportStatus } from "../../generated/graphql";
import { dateTime, texts } from "../../i18n";
import { words } from "../../i18n/words";
import { type Import, Imports, ImportUndo } from "./operations";

const t = texts({
  title: ["Earlier imports", "Frühere Importe"],
  files: ["Files", "Dateien"],
  open: ["Open", "Öffnen"],
  undo: ["Undo this import?", "Diesen Import rückgängig machen?"],
  undoWhat: [
    "What these files added or changed is taken back:",
    "Was diese Dateien hinzugefügt oder geändert haben, wird zurückgenommen:",
  ],
  undoWithMarks: ["Undo, and discard those marks", "Rückgängig machen und Bewertungen verwerfen"],
  undone: ["The import was undone.", "Der Import wurde rückgängig gemacht."],
});
const statuses = texts({
  READING: ["Being read", "Wird gelesen"],
  READY: ["Waits for you", "Wartet auf Sie"],
  COMMITTING: ["Being stored", "Wird gespeichert"],
  COMMITTED: ["Imported", "Importiert"],
  FAILED: ["Failed", "Fehlgeschlagen"],
  CANCELLED: ["Cancelled", "Abgebrochen"],
  UNDONE: ["Undone", "Zurückgenommen"],
});
const TONES: Partial<Record<ImportStatus, Tone>> = { COMMITTED: "good", FAILED: "bad", READY: "accent" };

export function ImportHistory({ open }: { open: string | null }) {
  const paging = usePaging(20);
  const [undoing, setUndoing] = useState<Import | null>(null);
  const query = useData(Imports, { id: useCourse().id, ...paging.variables }, { keepPrevious: true });
  const imports = query.data?.course?.imports;
  const rows = imports?.nodes.filter(({ id, status }) => id !== open && status !== "CANCELLED") ?? [];
  if (!imports || (rows.length === 0 && imports.totalCount <= paging.variables.first))
    return <ErrorNote error={query.error} retry={query.refetch} />;
  return (
    <Card title={t.title}>
      <Table
        label={t.title}
        rows={rows}
        columns={[
          {
            head: t.files,
            cell: ({ fileNames, error }) => (
              <>
                {fileNames.join(", ")}
                {error && (
                  <p className="muted small">
                    <ServerText>{error.message}</ServerText>
                  </p>
                )}
              </>
            ),
          },
          { head: words.date, className: "muted nowrap", cell: ({ createdAt }) => dateTime(createdAt) },
          {
            head: words.status,
            className: "nowrap",
            cell: ({ status }) => <Badge tone={TONES[status]}>{statuses[status]}</Badge>,
          },
          {
            head: words.actions,
            kind: "action",
            cell: (row) =>
              row.status === "COMMITTED" ? (
                <Button kind="quiet" onClick={() => setUndoing(row)}>
                  {words.undo}
                </Button>
              ) : (
                ["READING", "READY", "COMMITTING"].includes(row.status) && (
                  <Link className="button quiet" to={`?id=${row.id}`}>
                    {t.open}
                  </Link>
                )
              ),
          },
        ]}
      />
      <Pager paging={paging} of={imports} />
      {undoing && <Undo of={undoing} onClose={() => setUndoing(null)} />}
    </Card>
  );
}

function Undo({ of: { id, fileNames }, onClose }: { of: Import; onClose(): void }) {
  const undo = useAction(ImportUndo, () => {
    toast(t.undone);
    onClose();
  });
  const discardMarks = undo.error instanceof ApiError && undo.error.code === "HAS_MARKS";
  return (
    <FormDialog
      danger
      title={t.undo}
      submit={discardMarks ? t.undoWithMarks : words.undo}
      action={undo}
      onSubmit={() => undo.mutate({ input: { id, discardMarks } })}
      onClose={onClose}
    >
      <p>
        {t.undoWhat} {fileNames.join(", ")}
      </p>
    </FormDialog>
  );
}
