import { Download, FileQuestion, Plus, SearchX, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";
import { graphql, useData, useViewer } from "../../api";
import { useCourse } from "../../app/course";
import { DifficultyCell, DifficultyKey } from "../../charts/difficulty";
import { Badge, Button, Card, Empty, Field, Loaded, Page, Pager, Select, Table, usePaging } from "../../components";
import { QuestionLink } from "../../components/question-link";
import { useDebounced } from "../../components/use-debounced";
import type { QuestionFilter, QuestionSort, QuestionType } from "../../generated/graphql";
import { labelOf, number, percent, texts } from "../../i18n";
import { bases, flagTitles, levels, questionTypes, words } from "../../i18n/words";
import { ExportDialog } from "../export/export-dialog";

const t = texts({
  title: ["Questions", "Fragen"],
  write: ["Write a question", "Frage schreiben"],
  import: ["Import files", "Dateien importieren"],
  export: ["Export", "Exportieren"],
  show: ["Show", "Anzeigen"],
  flagged: ["Need attention", "Zu prüfen"],
  unmeasured: ["Not measured yet", "Noch nicht gemessen"],
  sort: ["Order", "Reihenfolge"],
  score: ["Class score", "Erreicht"],
  excluded: ["Left out", "Ausgenommen"],
  none: ["No questions yet", "Noch keine Fragen"],
  noneHow: ["Import a quiz, or write the first one.", "Importieren Sie einen Test oder schreiben Sie die erste Frage."],
  noMatch: ["No question matches", "Keine Frage passt"],
  clear: ["Clear the filters", "Filter zurücksetzen"],
});
const orders = texts({
  CREATED: ["As added", "Wie hinzugefügt"],
  "-CREATED": ["Newest first", "Neueste zuerst"],
  "-ERROR_RATE": ["Hardest first", "Schwerste zuerst"],
  ERROR_RATE: ["Easiest first", "Leichteste zuerst"],
  "-RESPONSES": ["Most answered", "Meiste Antworten"],
  NAME: ["By name", "Nach Name"],
});

const Questions = graphql(`
  query Questions(
    $id: ID!
    $filter: QuestionFilter
    $sort: QuestionSort!
    $descending: Boolean!
    $first: Int!
    $after: String
  ) {
    course(id: $id) {
      questions(filter: $filter, sort: $sort, descending: $descending, first: $first, after: $after) {
        totalCount
        pageInfo {
          hasNextPage
          endCursor
        }
        nodes {
          id
          name
          text
          type
          excluded
          difficulty {
            ...DifficultyParts
          }
          flags {
            code
          }
          statistics {
            responses
            facility
          }
        }
      }
    }
  }
`);
const Choices = graphql(`
  query QuestionFilterChoices($id: ID!) {
    course(id: $id) {
      difficultyGroups(by: CHAPTER) {
        key
      }
      quizzes(first: 500) {
        nodes {
          id
          name
        }
      }
    }
  }
`);

const SHOWN: Record<string, QuestionFilter> = {
  flagged: { flagged: true },
  measured: { measured: true },
  unmeasured: { measured: false },
};

export default function QuestionsPage() {
  const { id, path } = useCourse();
  const { can } = useViewer();
  const [exporting, setExporting] = useState(false);
  // The filters live in the address, so that going back from a question finds them as they were.
  const [params, setParams] = useSearchParams();
  const {
    search = "",
    show = "",
    level = "",
    type = "",
    quiz = "",
    chapter = "",
    order = "CREATED",
  } = Object.fromEntries(params);
  const set = (key: string) => (value: string) =>
    setParams(
      Object.entries({ ...Object.fromEntries(params), [key]: value }).filter(([, kept]) => kept),
      { replace: true },
    );
  const filter: QuestionFilter = {
    ...SHOWN[show],
    search: useDebounced(search) || null,
    levels: level ? [Number(level)] : null,
    types: type ? [type as QuestionType] : null,
    quizId: quiz || null,
    chapter: chapter || null,
  };
  const filtered = Object.values(filter).some((value) => value !== null);
  const paging = usePaging(50, [filter, order]);
  const sorting = { sort: order.replace("-", "") as QuestionSort, descending: order.startsWith("-") };
  const query = useData(Questions, { id, filter, ...sorting, ...paging.variables }, { keepPrevious: true });
  const choices = useData(Choices, { id }).data?.course;
  const total = query.data?.course?.questions.totalCount;
  const all: [string, string] = ["", words.all];

  return (
    <Page
      title={t.title}
      lead={<span role="status">{total === undefined ? "…" : words.questionCount(total)}</span>}
      actions={
        <>
          <Button onClick={() => setExporting(true)}>
            <Download /> {t.export}
          </Button>
          {can("QUESTIONS_WRITE") && (
            <Link className="button primary" to="new">
              <Plus /> {t.write}
            </Link>
          )}
        </>
      }
    >
      <Card>
        <div className="filters" role="search">
          <Field label={words.search}>
            <input type="search" value={search} onChange={(event) => set("search")(event.target.value)} />
          </Field>
          <Field label={t.show}>
            <Select
              value={show}
              onChange={set("show")}
              options={{ "": words.all, flagged: t.flagged, measured: bases.MEASURED, unmeasured: t.unmeasured }}
            />
          </Field>
          <Field label={words.difficulty}>
            <Select value={level} onChange={set("level")} options={[all, ...Object.entries(levels)]} />
          </Field>
          <Field label={words.type}>
            <Select value={type} onChange={set("type")} options={[all, ...Object.entries(questionTypes)]} />
          </Field>
          <Field label={words.chapter}>
            <Select
              value={chapter}
              onChange={set("chapter")}
              options={[
                all,
                ...(choices?.difficultyGroups ?? []).flatMap(({ key }): [string, string][] =>
                  key ? [[key, key]] : [],
                ),
              ]}
            />
          </Field>
          <Field label={words.quiz}>
            <Select
              value={quiz}
              onChange={set("quiz")}
              options={[all, ...(choices?.quizzes.nodes ?? []).map(({ id, name }): [string, string] => [id, name])]}
            />
          </Field>
          <Field label={t.sort}>
            <Select value={order} onChange={set("order")} options={orders} />
          </Field>
        </div>
        <Loaded query={query}>
          {({ course }) => {
            if (!course?.questions.totalCount) {
              return filtered ? (
                <Empty
                  icon={SearchX}
                  title={t.noMatch}
                  action={<Button onClick={() => setParams({})}>{t.clear}</Button>}
                />
              ) : (
                <Empty
                  icon={FileQuestion}
                  title={t.none}
                  action={
                    can("QUESTIONS_IMPORT") && (
                      <Link className="button" to={`${path}/import`}>
                        {t.import}
                      </Link>
                    )
                  }
                >
                  {t.noneHow}
                </Empty>
              );
            }
            return (
              <>
                <DifficultyKey />
                <Table
                  label={t.title}
                  rows={course.questions.nodes}
                  columns={[
                    {
                      head: words.question,
                      cell: (question) => (
                        <div className="stack tight">
                          <QuestionLink question={question} />
                          {(question.excluded || question.flags.length > 0) && (
                            <div className="row">
                              {question.flags.map(({ code }, index) => (
                                <Badge key={index} tone="warn">
                                  <TriangleAlert /> {labelOf(flagTitles, code)}
                                </Badge>
                              ))}
                              {question.excluded && <Badge>{t.excluded}</Badge>}
                            </div>
                          )}
                        </div>
                      ),
                    },
                    { head: words.type, className: "muted nowrap", cell: ({ type }) => questionTypes[type] },
                    {
                      head: words.difficulty,
                      className: "wide-column",
                      cell: ({ difficulty }) => <DifficultyCell difficulty={difficulty} />,
                    },
                    {
                      head: t.score,
                      kind: "number",
                      className: "nowrap",
                      cell: ({ statistics }) => percent(statistics?.facility),
                    },
                    {
                      head: words.answers,
                      kind: "number",
                      cell: ({ statistics }) => number(statistics?.responses ?? 0),
                    },
                  ]}
                />
                <Pager paging={paging} of={course.questions} />
              </>
            );
          }}
        </Loaded>
      </Card>
      {exporting && <ExportDialog quizId={quiz} onClose={() => setExporting(false)} />}
    </Page>
  );
}
