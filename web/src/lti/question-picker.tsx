import { FileQuestion } from "lucide-react";
import { useState } from "react";
import { graphql, useData } from "../api";
import { useCourse } from "../app/course";
import { DifficultyCell } from "../charts/difficulty";
import { Badge, Button, Checkbox, Empty, Field, Loaded, Pager, Select, Table, usePaging } from "../components";
import { RichText } from "../components/rich-text";
import { useDebounced } from "../components/use-debounced";
import type { QuestionType } from "../generated/graphql";
import { labelOf, number, texts } from "../i18n";
import { flagTitles, questionTypes, words } from "../i18n/words";

const t = texts({
  questions: ["Questions", "Fragen"],
  addAll: ["Tick all shown", "Alle gezeigten auswählen"],
  none: ["No questions to choose from", "Keine Fragen zur Auswahl"],
  noneHow: [
    "An activity takes choice, true/false, numerical and free-text questions. Import or write some above, then come back to this tab.",
    "Eine Aktivität enthält Auswahl-, Wahr/Falsch-, Zahlen- und Freitextfragen. Importieren oder schreiben Sie oben welche und kehren Sie dann hierher zurück.",
  ],
});

const Pickable = graphql(`
  query PickableQuestions($id: ID!, $filter: QuestionFilter, $first: Int!, $after: String) {
    course(id: $id) {
      quizzes(first: 500) {
        nodes {
          id
          name
        }
      }
      questions(filter: $filter, first: $first, after: $after) {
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
          maxScore
          difficulty {
            ...DifficultyParts
          }
          flags {
            code
          }
        }
      }
    }
  }
`);

const ANSWERABLE: QuestionType[] = [
  "SINGLE_CHOICE",
  "MULTIPLE_CHOICE",
  "TRUE_FALSE",
  "NUMERIC",
  "SHORT_ANSWER",
  "ESSAY",
];

export interface Picked {
  id: string;
  maxScore: number;
}

/** Questions stand in the order in which they are ticked. */
export function QuestionPicker({ picked, onChange }: { picked: Picked[]; onChange(picked: Picked[]): void }) {
  const [typed, setTyped] = useState("");
  const [quizId, setQuizId] = useState("");
  const filter = { search: useDebounced(typed) || null, quizId: quizId || null, types: ANSWERABLE };
  const paging = usePaging(25, filter);
  const query = useData(Pickable, { id: useCourse().id, filter, ...paging.variables }, { keepPrevious: true });
  const isPicked = ({ id }: Picked): boolean => picked.some((each) => each.id === id);
  const add = (questions: Picked[]): void =>
    onChange([...picked, ...questions.filter((each) => !isPicked(each)).map(({ id, maxScore }) => ({ id, maxScore }))]);
  return (
    <Loaded query={query}>
      {({ course }) =>
        course && (
          <>
            <div className="inline-form" role="search">
              <Field label={words.search}>
                <input type="search" value={typed} onChange={(event) => setTyped(event.target.value)} />
              </Field>
              <Field label={words.quiz}>
                <Select
                  value={quizId}
                  onChange={setQuizId}
                  options={[
                    ["", words.all],
                    ...course.quizzes.nodes.map(({ id, name }): [string, string] => [id, name]),
                  ]}
                />
              </Field>
              <Button onClick={() => add(course.questions.nodes)}>{t.addAll}</Button>
            </div>
            {course.questions.totalCount === 0 ? (
              <Empty icon={FileQuestion} title={t.none}>
                {!filter.search && t.noneHow}
              </Empty>
            ) : (
              <Table
                label={t.questions}
                rows={course.questions.nodes}
                columns={[
                  {
                    head: words.question,
                    cell: (question) => (
                      <Checkbox
                        checked={isPicked(question)}
                        onChange={(checked) =>
                          checked ? add([question]) : onChange(picked.filter(({ id }) => id !== question.id))
                        }
                        label={
                          <>
                            {question.name && question.name !== question.text && <strong>{question.name}</strong>}
                            <RichText className="clamp" text={question.text.slice(0, 300)} />
                            {question.flags.map(({ code }, index) => (
                              <Badge key={index} tone="warn">
                                {labelOf(flagTitles, code)}
                              </Badge>
                            ))}
                          </>
                        }
                      />
                    ),
                  },
                  { head: words.type, className: "muted nowrap", cell: ({ type }) => questionTypes[type] },
                  {
                    head: words.difficulty,
                    className: "wide-column",
                    cell: ({ difficulty }) => <DifficultyCell difficulty={difficulty} />,
                  },
                  { head: words.marks, kind: "number", cell: ({ maxScore }) => number(maxScore) },
                ]}
              />
            )}
            <Pager paging={paging} of={course.questions} />
          </>
        )
      }
    </Loaded>
  );
}
