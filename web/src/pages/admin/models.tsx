import { Link } from "react-router";
import { graphql, useAction, useData } from "../../api";
import {
  Badge,
  Button,
  Card,
  ErrorNote,
  Facts,
  Loaded,
  Page,
  Pager,
  ServerText,
  Table,
  toast,
  usePaging,
} from "../../components";
import { dateTime, decimal, texts } from "../../i18n";
import { words } from "../../i18n/words";

const t = texts({
  title: ["Models", "Modelle"],
  lead: [
    "Every model runs on this server. No text leaves it.",
    "Alle Modelle laufen auf diesem Server. Kein Text verlässt ihn.",
  ],
  encoder: ["Text encoder", "Text-Encoder"],
  device: ["Device", "Gerät"],
  LOADING: ["Loading", "Wird geladen"],
  READY: ["In use", "In Betrieb"],
  UNAVAILABLE: ["Not available", "Nicht verfügbar"],
  OFF: ["Switched off", "Abgeschaltet"],
  courses: ["Each course's own model", "Das eigene Modell jedes Kurses"],
  coursesHow: [
    "A course learns from its measured questions to predict new ones from their text. A weight of 0 means that this has not helped yet.",
    "Ein Kurs lernt aus seinen gemessenen Fragen, neue anhand ihres Textes einzuschätzen. Ein Gewicht von 0 heißt, dass das noch nicht hilft.",
  ],
  model: ["Text model", "Textmodell"],
  untrained: ["Not trained yet", "Noch nicht trainiert"],
  weight: ["Weight", "Gewicht"],
  updated: ["Updated", "Aktualisiert"],
  update: ["Update now", "Jetzt aktualisieren"],
  queued: ["The update is queued.", "Die Aktualisierung ist eingereiht."],
});

const Models = graphql(`
  query Models($first: Int!, $after: String) {
    inference {
      state
      device
      encoder
      message
    }
    courses(first: $first, after: $after) {
      totalCount
      pageInfo {
        hasNextPage
        endCursor
      }
      nodes {
        id
        name
        calibration {
          createdAt
          sourceWeights {
            source
            weight
          }
        }
        difficultyModel {
          name
        }
      }
    }
  }
`);
const Calibrate = graphql(`
  mutation Calibrate($courseId: ID!) {
    calibrationStart(input: { courseId: $courseId }) {
      userErrors {
        code
        message
      }
    }
  }
`);

const TONES = { LOADING: "accent", READY: "good", UNAVAILABLE: "warn", OFF: "plain" } as const;

export default function ModelsPage() {
  const paging = usePaging(50);
  const query = useData(Models, paging.variables, {
    keepPrevious: true,
    pollWhile: ({ inference }) => inference.state === "LOADING",
  });
  const calibrate = useAction(Calibrate, () => toast(t.queued));
  return (
    <Page title={t.title} lead={t.lead}>
      <Loaded query={query}>
        {({ inference, courses }) => (
          <>
            <Card
              title={t.encoder}
              lead={<ServerText>{inference.message}</ServerText>}
              actions={<Badge tone={TONES[inference.state]}>{t[inference.state]}</Badge>}
            >
              {inference.encoder && (
                <Facts
                  rows={[
                    [words.name, inference.encoder],
                    [t.device, inference.device ?? "–"],
                  ]}
                />
              )}
            </Card>
            {courses.totalCount > 0 && (
              <Card title={t.courses} lead={t.coursesHow}>
                <Table
                  label={t.courses}
                  rows={courses.nodes}
                  columns={[
                    {
                      head: words.course,
                      cell: ({ id, name }) => (
                        <Link className="title-link" to={`/courses/${id}/statistics`}>
                          {name}
                        </Link>
                      ),
                    },
                    {
                      head: t.model,
                      className: "muted",
                      cell: ({ difficultyModel }) => difficultyModel?.name ?? t.untrained,
                    },
                    {
                      head: t.updated,
                      className: "muted nowrap",
                      cell: ({ calibration }) => (calibration ? dateTime(calibration.createdAt) : "–"),
                    },
                    {
                      head: t.weight,
                      kind: "number",
                      cell: ({ calibration, difficultyModel }) =>
                        decimal(
                          difficultyModel &&
                            calibration?.sourceWeights.find(({ source }) => source === "TEXT_MODEL")?.weight,
                        ),
                    },
                    {
                      head: words.actions,
                      kind: "action",
                      cell: ({ id }) => (
                        <Button kind="quiet" onClick={() => calibrate.mutate({ courseId: id })}>
                          {t.update}
                        </Button>
                      ),
                    },
                  ]}
                />
                <ErrorNote error={calibrate.error} />
                <Pager paging={paging} of={courses} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
