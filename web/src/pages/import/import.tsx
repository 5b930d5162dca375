import { FileText, X } from "lucide-react";
import { useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { refresh, request, upload, useData, useTask } from "../../api";
import { jobDone } from "../../api/jobs";
import { useCourse } from "../../app/course";
import {
  Button,
  Card,
  ErrorNote,
  Field,
  IconButton,
  Loaded,
  Note,
  Page,
  Progress,
  Select,
  ServerText,
  toast,
} from "../../components";
import { DropZone } from "../../components/drop-zone";
import { JobProgress } from "../../components/job-progress";
import { ConnectionPanel } from "../../connections/panel";
import { texts } from "../../i18n";
import { words } from "../../i18n/words";
import { ImportHistory } from "./history";
import { HowToExport } from "./how-to-export";
import { ImportCancel, ImportCommit, ImportCreate, OneImport } from "./operations";
import { Preview } from "./preview";

const t = texts({
  title: ["Import", "Import"],
  lead: [
    "Add the files of a quiz, in any order. You see what they hold before anything is stored.",
    "Fügen Sie die Dateien eines Tests in beliebiger Reihenfolge hinzu. Sie sehen ihren Inhalt, bevor etwas gespeichert wird.",
  ],
  hint: [
    "Moodle backups and reports, Canvas exports, question banks, CSV and spreadsheets",
    "Moodle-Sicherungen und -Berichte, Canvas-Exporte, Fragensammlungen, CSV und Tabellen",
  ],
  uploading: ["Uploading", "Wird hochgeladen"],
  preview: ["What will be imported", "Was importiert wird"],
  commit: ["Import these", "Jetzt importieren"],
  done: ["Imported.", "Importiert."],
  addTo: ["Add these files to a quiz that the course has", "Diese Dateien einem vorhandenen Test hinzufügen"],
  apart: ["Keep them apart", "Getrennt halten"],
});

export default function ImportPage() {
  const course = useCourse();
  const navigate = useNavigate();
  const [params, setParams] = useSearchParams();
  const id = params.get("id");
  const [chosen, setChosen] = useState({ files: [] as File[], quizId: "" });
  const [uploaded, setUploaded] = useState(0);
  const query = useData(OneImport, { id: id!, courseId: course.id }, { enabled: id !== null });

  // Files are joined as a set, so each change of the set starts a new preview.
  const read = useTask(async ({ files, quizId }: typeof chosen) => {
    setChosen({ files, quizId });
    setParams({}, { replace: true });
    if (id) await request(ImportCancel, { id });
    if (files.length === 0) return;
    const uploadIds = [];
    for (const file of files) {
      setUploaded(uploadIds.length);
      uploadIds.push(await upload(course.id, file));
    }
    const { importCreate } = await request(ImportCreate, {
      input: { courseId: course.id, uploadIds, quizId: quizId || null },
    });
    setParams({ id: importCreate.import!.id }, { replace: true });
  });
  const storing = useTask(async (importId: string) => {
    const here = location.hash;
    const { importCommit } = await request(ImportCommit, { id: importId });
    void refresh();
    await jobDone(importCommit.import!.job!.id);
    toast(t.done);
    if (location.hash === here) await navigate(course.path);
  });
  const busy = read.isPending || storing.isPending;
  const change = (files: File[], quizId = chosen.quizId): void => void (busy || read.mutate({ files, quizId }));

  return (
    <Page title={t.title} lead={t.lead}>
      <div className="with-side">
        <div className="stack">
          <Card>
            <DropZone
              hint={t.hint}
              onFiles={(files) =>
                change([...chosen.files.filter((old) => !files.some((file) => isSame(file, old))), ...files])
              }
            />
            {chosen.files.length > 0 && (
              <ul className="chips">
                {chosen.files.map((file, index) => (
                  <li key={index}>
                    <FileText /> <span>{file.name}</span>
                    <IconButton
                      label={`${words.remove}: ${file.name}`}
                      onClick={() => change(chosen.files.toSpliced(index, 1))}
                    >
                      <X />
                    </IconButton>
                  </li>
                ))}
              </ul>
            )}
            {read.isPending && chosen.files.length > 0 && (
              <div className="job" aria-busy="true">
                {t.uploading} <Progress label={t.uploading} value={uploaded / chosen.files.length || undefined} />
              </div>
            )}
            <ErrorNote error={read.error} />
          </Card>
          {id && (
            <Loaded query={query}>
              {({ import: found, course: stored }) =>
                found && (
                  <Card title={t.preview}>
                    {found.error && (
                      <Note tone="bad">
                        <ServerText>{found.error.message}</ServerText>
                      </Note>
                    )}
                    {found.summary && <Preview summary={found.summary} />}
                    {found.job && !found.error && <JobProgress job={found.job} />}
                    {chosen.files.length > 0 &&
                      (chosen.quizId || found.summary?.warnings.some(({ code }) => code === "QUIZ_KEPT_APART")) && (
                        <Field label={t.addTo}>
                          <Select
                            value={chosen.quizId}
                            onChange={(quizId) => change(chosen.files, quizId)}
                            options={[
                              ["", t.apart],
                              ...stored!.quizzes.nodes.map(({ id, name }): [string, string] => [id, name]),
                            ]}
                          />
                        </Field>
                      )}
                    {!found.error && <ErrorNote error={storing.error} />}
                    {found.status === "READY" && (
                      <div className="row">
                        {!found.summary?.changesNothing && (
                          <Button kind="primary" busy={busy} onClick={() => storing.mutate(found.id)}>
                            {t.commit}
                          </Button>
                        )}
                        <Button onClick={() => change([], "")}>{words.cancel}</Button>
                      </div>
                    )}
                  </Card>
                )
              }
            </Loaded>
          )}
          <ConnectionPanel />
          <ImportHistory open={id} />
        </div>
        <HowToExport />
      </div>
    </Page>
  );
}

function isSame(one: File, other: File): boolean {
  return one.name === other.name && one.size === other.size;
}
