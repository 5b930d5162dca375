import { Shuffle } from "lucide-react";
import { graphql, useData } from "../../api";
import { useDraft } from "../../api/drafts";
import { useCourse } from "../../app/course";
import {
  Button,
  Card,
  Checkbox,
  ErrorNote,
  Field,
  Loaded,
  More,
  Note,
  Page,
  Select,
  ServerText,
} from "../../components";
import { useDebounced } from "../../components/use-debounced";
import type { BloomProcess, BlueprintInput, QuestionType } from "../../generated/graphql";
import { labelOf, percent, texts } from "../../i18n";
import { processes, questionTypes } from "../../i18n/words";
import { TestForm } from "./form";

const t = texts({
  title: ["Build a test", "Test zusammenstellen"],
  lead: [
    "Say what you want, and Itemwise picks the questions and predicts how your class will do.",
    "Sagen Sie, was Sie brauchen. Itemwise wählt die Fragen und sagt voraus, wie Ihr Kurs abschneidet.",
  ],
  wishes: ["What you want", "Ihre Vorgaben"],
  length: ["Questions", "Fragen"],
  forms: ["Versions", "Varianten"],
  score: [
    (share: string) => `Average score to aim for: ${share}`,
    (share) => `Angestrebte mittlere Punktzahl: ${share}`,
  ],
  mix: ["Mix of difficulty", "Mischung der Schwierigkeit"],
  narrow: ["All much alike", "Alle ähnlich schwer"],
  usual: ["Some easy, some hard", "Teils leicht, teils schwer"],
  wide: ["From very easy to very hard", "Von sehr leicht bis sehr schwer"],
  chapters: ["Chapters", "Kapitel"],
  bloom: ["Bloom levels", "Bloom-Stufen"],
  types: ["Types of question", "Fragetypen"],
  least: ["At least", "Mindestens"],
  most: ["At most", "Höchstens"],
  flagged: ["Allow questions that need attention", "Auch zu prüfende Fragen zulassen"],
  again: ["Pick again", "Neu auswählen"],
  reset: ["Start over", "Zurücksetzen"],
});

const Bank = graphql(`
  query Bank($id: ID!) {
    course(id: $id) {
      chapters: difficultyGroups(by: CHAPTER) {
        key
        questionCount
      }
      processes: difficultyGroups(by: BLOOM_PROCESS) {
        key
        questionCount
      }
      types: difficultyGroups(by: TYPE) {
        key
        questionCount
      }
    }
  }
`);
const Assembly = graphql(`
  query Assembly($courseId: ID!, $blueprint: BlueprintInput!) {
    testAssembly(courseId: $courseId, blueprint: $blueprint) {
      warnings {
        message
      }
      forms {
        ...FormParts
      }
    }
  }
`);

type Quotas = Record<string, { min?: string; max?: string }>;
type Group = { key?: string | null; questionCount: number };

const START = {
  length: "10",
  forms: "1",
  score: 0.65,
  spread: "1",
  allowFlagged: false,
  seed: 1,
  chapters: {} as Quotas,
  processes: {} as Quotas,
  withoutTypes: [] as string[],
  required: [] as string[],
  excluded: [] as string[],
};

function blueprintOf(wishes: typeof START): BlueprintInput {
  const limits = ({ min, max }: Quotas[string]) => ({ min: Number(min ?? 0), max: max ? Number(max) : null });
  return {
    length: Math.trunc(Number(wishes.length)) || 1,
    forms: Math.trunc(Number(wishes.forms)) || 1,
    errorRate: 1 - wishes.score,
    spread: Number(wishes.spread),
    allowFlagged: wishes.allowFlagged,
    seed: wishes.seed,
    chapters: Object.entries(wishes.chapters).map(([chapter, quota]) => ({ chapter, ...limits(quota) })),
    processes: Object.entries(wishes.processes).map(([process, quota]) => ({
      process: process as BloomProcess,
      ...limits(quota),
    })),
    types:
      wishes.withoutTypes.length > 0
        ? (Object.keys(questionTypes).filter((type) => !wishes.withoutTypes.includes(type)) as QuestionType[])
        : null,
    requiredQuestionIds: wishes.required,
    excludedQuestionIds: wishes.excluded,
  };
}

const toggled = (ids: string[], id: string): string[] =>
  ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id];

export default function BuilderPage() {
  const { id } = useCourse();
  const [wishes, setWishes, reset] = useDraft(`test:${id}`, START);
  const change = (fields: Partial<typeof START>): void => setWishes({ ...wishes, ...fields });
  const bank = useData(Bank, { id }).data?.course;
  const query = useData(
    Assembly,
    { courseId: id, blueprint: useDebounced(blueprintOf(wishes), 300) },
    { keepPrevious: true },
  );

  return (
    <Page title={t.title} lead={t.lead}>
      <div className="with-side first">
        <Card title={t.wishes}>
          <div className="fields">
            <Field label={t.length}>
              <input
                type="number"
                min="1"
                max="200"
                value={wishes.length}
                onChange={({ target }) => change({ length: target.value })}
              />
            </Field>
            <Field label={t.forms}>
              <input
                type="number"
                min="1"
                max="10"
                value={wishes.forms}
                onChange={({ target }) => change({ forms: target.value })}
              />
            </Field>
          </div>
          <Field label={t.score(percent(wishes.score))}>
            <input
              type="range"
              min="0.2"
              max="0.95"
              step="0.05"
              aria-valuetext={percent(wishes.score)}
              value={wishes.score}
              onChange={({ target }) => change({ score: Number(target.value) })}
            />
          </Field>
          <Field label={t.mix}>
            <Select
              value={wishes.spread}
              onChange={(spread) => change({ spread })}
              options={[
                ["0.4", t.narrow],
                ["1", t.usual],
                ["1.6", t.wide],
              ]}
            />
          </Field>
          <div className="stack tight">
            <QuotaFields
              label={t.chapters}
              groups={bank?.chapters}
              nameOf={(key) => key}
              quotas={wishes.chapters}
              onChange={(chapters) => change({ chapters })}
            />
            <QuotaFields
              label={t.bloom}
              groups={bank?.processes}
              nameOf={(key) => labelOf(processes, key)}
              quotas={wishes.processes}
              onChange={(processes) => change({ processes })}
            />
            <More label={t.types}>
              <div className="stack tight">
                {bank?.types.map(
                  ({ key, questionCount }) =>
                    key && (
                      <Checkbox
                        key={key}
                        label={`${labelOf(questionTypes, key)} (${questionCount})`}
                        checked={!wishes.withoutTypes.includes(key)}
                        onChange={() => change({ withoutTypes: toggled(wishes.withoutTypes, key) })}
                      />
                    ),
                )}
              </div>
            </More>
          </div>
          <Checkbox
            label={t.flagged}
            checked={wishes.allowFlagged}
            onChange={(allowFlagged) => change({ allowFlagged })}
          />
          <div className="row">
            <Button onClick={() => change({ seed: wishes.seed + 1 })}>
              <Shuffle /> {t.again}
            </Button>
            <Button kind="quiet" onClick={reset}>
              {t.reset}
            </Button>
          </div>
        </Card>
        <div className="stack" aria-busy={query.isPlaceholderData}>
          {query.error ? (
            <ErrorNote error={query.error} />
          ) : (
            <Loaded query={query}>
              {({ testAssembly: { forms, warnings } }) => (
                <>
                  {warnings.map(({ message }) => (
                    <Note key={message} tone="warn">
                      <ServerText>{message}</ServerText>
                    </Note>
                  ))}
                  {forms.map((form, at) => (
                    <TestForm
                      key={at}
                      form={form}
                      version={forms.length > 1 ? at : null}
                      kept={wishes.required}
                      onKeep={(id) => change({ required: toggled(wishes.required, id) })}
                      onDrop={(id) =>
                        change({
                          excluded: [...wishes.excluded, id],
                          required: wishes.required.filter((other) => other !== id),
                        })
                      }
                    />
                  ))}
                </>
              )}
            </Loaded>
          )}
        </div>
      </div>
    </Page>
  );
}

interface QuotaFieldsProps {
  label: string;
  groups?: Group[];
  nameOf(key: string): string;
  quotas: Quotas;
  onChange(quotas: Quotas): void;
}

function QuotaFields({ label, groups = [], nameOf, quotas, onChange }: QuotaFieldsProps) {
  if (!groups.some(({ key }) => key)) return null;
  return (
    <More label={label}>
      <div className="quotas small">
        <span />
        <span className="muted">{t.least}</span>
        <span className="muted">{t.most}</span>
        {groups.map(
          ({ key, questionCount }) =>
            key && (
              <div key={key}>
                <span>
                  {nameOf(key)} <span className="muted">({questionCount})</span>
                </span>
                {(["min", "max"] as const).map((end) => (
                  <input
                    key={end}
                    type="number"
                    min="0"
                    aria-label={`${nameOf(key)}: ${end === "min" ? t.least : t.most}`}
                    value={quotas[key]?.[end] ?? ""}
                    onChange={({ target }) => onChange({ ...quotas, [key]: { ...quotas[key], [end]: target.value } })}
                  />
                ))}
              </div>
            ),
        )}
      </div>
    </More>
  );
}
