import { Trash2 } from "lucide-react";
import { useState } from "react";
import { graphql, refresh, request, upload, useAction, useData, useTask, useViewer } from "../../api";
import { useCourse } from "../../app/course";
import { Card, ErrorNote, FormDialog, IconButton, Loaded, Page, Progress, Table, toast } from "../../components";
import { DropZone } from "../../components/drop-zone";
import { date, number, texts } from "../../i18n";
import { words } from "../../i18n/words";

const t = texts({
  title: ["Teaching material", "Lehrmaterial"],
  lead: [
    "A question is easier when your slides give its answer. Add them, and each question shows the slide that does.",
    "Eine Frage ist leichter, wenn Ihre Folien die Antwort enthalten. Fügen Sie sie hinzu, und jede Frage zeigt die passende Folie.",
  ],
  hint: [
    "PDF, PowerPoint, Word, Markdown or text. Only the text is kept.",
    "PDF, PowerPoint, Word, Markdown oder Text. Nur der Text wird gespeichert.",
  ],
  reading: ["Reading", "Wird gelesen"],
  added: ["Added.", "Hinzugefügt."],
  none: ["This course has no teaching material yet.", "Dieser Kurs hat noch kein Lehrmaterial."],
  pages: ["Pages", "Seiten"],
});

const Materials = graphql(`
  query Materials($id: ID!) {
    course(id: $id) {
      materials(first: 500) {
        nodes {
          id
          name
          pageCount
          createdAt
        }
      }
    }
  }
`);
const Create = graphql(`
  mutation MaterialCreate($input: MaterialCreateInput!) {
    materialCreate(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);
const Delete = graphql(`
  mutation MaterialDelete($id: ID!) {
    materialDelete(input: { id: $id }) {
      userErrors {
        code
        message
      }
    }
  }
`);

export default function MaterialsPage() {
  const courseId = useCourse().id;
  const editor = useViewer().can("QUESTIONS_WRITE");
  const [deleting, setDeleting] = useState<{ id: string; name: string } | null>(null);
  const [refusals, setRefusals] = useState<Error[]>([]);
  const remove = useAction(Delete, () => setDeleting(null));
  // One file that cannot be read does not hold up the others.
  const add = useTask(async (files: File[]) => {
    setRefusals([]);
    for (const file of files) {
      try {
        await request(Create, { input: { courseId, uploadId: await upload(courseId, file) } });
        toast(t.added);
        void refresh();
      } catch (error) {
        setRefusals((earlier) => [...earlier, error as Error]);
      }
    }
  });
  return (
    <Page title={t.title} lead={t.lead}>
      <Card>
        {editor && <DropZone hint={t.hint} onFiles={add.mutate} />}
        {add.isPending && (
          <div className="job" aria-busy="true">
            {t.reading} <Progress label={t.reading} />
          </div>
        )}
        {refusals.map((error, at) => (
          <ErrorNote key={at} error={error} />
        ))}
        <Loaded query={useData(Materials, { id: courseId })}>
          {({ course }) =>
            course?.materials.nodes.length ? (
              <Table
                label={t.title}
                rows={course.materials.nodes}
                columns={[
                  { head: words.name, cell: ({ name }) => <strong>{name}</strong> },
                  { head: words.date, className: "muted", cell: ({ createdAt }) => date(createdAt) },
                  { head: t.pages, kind: "number", cell: ({ pageCount }) => number(pageCount) },
                  editor && {
                    head: words.actions,
                    kind: "action",
                    cell: (material) => (
                      <IconButton label={`${words.delete}: ${material.name}`} onClick={() => setDeleting(material)}>
                        <Trash2 />
                      </IconButton>
                    ),
                  },
                ]}
              />
            ) : (
              <p className="muted">{t.none}</p>
            )
          }
        </Loaded>
      </Card>
      {deleting && (
        <FormDialog
          danger
          title={`${words.delete}: ${deleting.name}`}
          submit={words.delete}
          action={remove}
          onSubmit={() => remove.mutate({ id: deleting.id })}
          onClose={() => setDeleting(null)}
        />
      )}
    </Page>
  );
}
