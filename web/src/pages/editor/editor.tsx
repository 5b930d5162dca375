import { useNavigate, useParams } from "react-router";
import { ApiError, graphql, request, useData, useTask } from "../../api";
import { useDraft } from "../../api/drafts";
import { useCourse } from "../../app/course";
import { Button, ErrorNote, Field, Form, Loaded, Note, NotFound, Page, Select, toast } from "../../components";
import { RichText } from "../../components/rich-text";
import type { QuestionType } from "../../generated/graphql";
import { texts } from "../../i18n";
import { questionTypes, words } from "../../i18n/words";
import { changesOf, type Draft, draftOf, hasOptions, inputOf, plainOption, type Stored } from "./draft";
import { AcceptedAnswers, Options, Pairs, References } from "./key-fields";
import { Prediction } from "./prediction";

const t = texts({
  create: ["Write a question", "Frage schreiben"],
  edit: ["Edit the question", "Frage bearbeiten"],
  back: ["Questions", "Fragen"],
  stem: ["Question text", "Fragetext"],
  formulas: ["Put formulas between \\( and \\).", "Setzen Sie Formeln zwischen \\( und \\)."],
  html: [
    "This text is formatted, so you edit its HTML.",
    "Dieser Text ist formatiert, daher bearbeiten Sie sein HTML.",
  ],
  name: ["Short name", "Kurzname"],
  explanation: ["Explanation for students", "Erklärung für Studierende"],
  true: ["True", "Wahr"],
  false: ["False", "Falsch"],
  answered: [
    "Students have answered this question, and an edit leaves their marks as they are. To rescore them, use “Correct the key” on its page.",
    "Diese Frage wurde schon beantwortet; eine Änderung lässt die Bewertungen unberührt. Zum Neubewerten nutzen Sie „Lösung korrigieren“ auf ihrer Seite.",
  ],
  overwrite: ["Save mine over theirs", "Meine Fassung trotzdem speichern"],
});

const Edited = graphql(`
  query EditedQuestion($id: ID!) {
    question(id: $id) {
      id
      version
      type
      name
      chapter
      maxScore
      text
      html
      explanation
      referenceAnswers
      options {
        text
        html
        correct
        credit
        feedback
      }
      acceptedAnswers {
        text
        credit
        tolerance
      }
      pairs {
        prompt
        match
      }
      statistics {
        responses
      }
    }
  }
`);
const Chapters = graphql(`
  query Chapters($id: ID!) {
    course(id: $id) {
      difficultyGroups(by: CHAPTER) {
        key
      }
    }
  }
`);
const Create = graphql(`
  mutation QuestionCreate($input: QuestionCreateInput!) {
    saved: questionCreate(input: $input) {
      question {
        id
      }
      userErrors {
        code
        message
      }
    }
  }
`);
const Update = graphql(`
  mutation QuestionUpdate($input: QuestionUpdateInput!) {
    saved: questionUpdate(input: $input) {
      question {
        id
      }
      userErrors {
        code
        message
      }
    }
  }
`);

export default function EditorPage() {
  const { id } = useParams();
  const query = useData(Edited, { id: id! }, { enabled: id !== undefined });
  if (id === undefined) return <Editor stored={null} />;
  return <Loaded query={query}>{({ question }) => (question ? <Editor stored={question} /> : <NotFound />)}</Loaded>;
}

function Editor({ stored }: { stored: Stored | null }) {
  const course = useCourse();
  const navigate = useNavigate();
  const [draft, setDraft, discard] = useDraft(`question:${stored?.id ?? course.id}`, draftOf(stored));
  const chapters = useData(Chapters, { id: course.id }).data?.course?.difficultyGroups ?? [];
  const change = (fields: Partial<Draft>): void => setDraft({ ...draft, ...fields });
  const leave = (id = stored?.id): void => {
    discard();
    void navigate(`${course.path}/questions${id ? `/${id}` : ""}`);
  };
  const save = useTask(
    (expectedVersion: number | null) =>
      stored
        ? request(Update, { input: { id: stored.id, expectedVersion, ...changesOf(draft, stored) } })
        : request(Create, { input: { courseId: course.id, ...inputOf(draft) } }),
    ({ saved }) => {
      toast(words.saved);
      leave(saved.question!.id);
    },
  );
  const changeType = (type: QuestionType): void => {
    const options = type === "TRUE_FALSE" ? [plainOption(t.true, true), plainOption(t.false)] : draft.options;
    change({ type, options: options.map((option) => ({ ...option, credit: undefined })) });
  };
  const { type, stem } = draft;
  const types = Object.entries(questionTypes).filter(
    ([value]) => value === stored?.type || !["CLOZE", "OTHER"].includes(value),
  );

  return (
    <Page title={stored ? t.edit : t.create} back={{ to: `${course.path}/questions`, label: t.back }}>
      <div className="with-side">
        <Form className="card" onSubmit={() => save.mutate(draft.version)}>
          {!!stored?.statistics?.responses && <Note>{t.answered}</Note>}
          <div className="fields">
            <Field label={words.type}>
              <Select value={type} options={types} onChange={changeType} />
            </Field>
            <Field label={words.chapter}>
              <input
                list="chapters"
                value={draft.chapter}
                onChange={({ target }) => change({ chapter: target.value })}
              />
            </Field>
            <Field label={words.marks}>
              <input
                type="number"
                required
                min="0.01"
                step="any"
                value={draft.maxScore}
                onChange={({ target }) => change({ maxScore: target.value })}
              />
            </Field>
          </div>
          <datalist id="chapters">{chapters.map(({ key }) => key && <option key={key} value={key} />)}</datalist>
          <Field label={t.stem} hint={stem.isHtml ? t.html : t.formulas}>
            <textarea
              required
              className={stem.isHtml ? "code" : "stem"}
              value={stem.source}
              onChange={({ target }) => change({ stem: { ...stem, source: target.value } })}
            />
          </Field>
          {!stem.isHtml && /\\[([]|\$\$/.test(stem.source) && <RichText className="stem quote" text={stem.source} />}
          {hasOptions(type) && (
            <Options type={type} options={draft.options} onChange={(options) => change({ options })} />
          )}
          {(type === "SHORT_ANSWER" || type === "NUMERIC") && (
            <AcceptedAnswers
              numeric={type === "NUMERIC"}
              answers={draft.acceptedAnswers}
              onChange={(acceptedAnswers) => change({ acceptedAnswers })}
            />
          )}
          {type === "MATCHING" && <Pairs pairs={draft.pairs} onChange={(pairs) => change({ pairs })} />}
          {(type === "SHORT_ANSWER" || type === "ESSAY") && (
            <References
              answers={draft.referenceAnswers}
              onChange={(referenceAnswers) => change({ referenceAnswers })}
            />
          )}
          <Field label={t.explanation}>
            <textarea value={draft.explanation} onChange={({ target }) => change({ explanation: target.value })} />
          </Field>
          <Field label={t.name}>
            <input value={draft.name} onChange={({ target }) => change({ name: target.value })} />
          </Field>
          <ErrorNote error={save.error} />
          <div className="row">
            <Button type="submit" kind="primary" busy={save.isPending}>
              {words.save}
            </Button>
            {save.error instanceof ApiError && save.error.code === "EDIT_CONFLICT" && (
              <Button onClick={() => save.mutate(null)}>{t.overwrite}</Button>
            )}
            <Button onClick={() => leave()}>{words.cancel}</Button>
          </div>
        </Form>
        <Prediction draft={inputOf(draft)} />
      </div>
    </Page>
  );
}
