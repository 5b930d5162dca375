import { Hourglass } from "lucide-react";
import { graphql, useData } from "../../api";
import { useCourse } from "../../app/course";
import { Card, Empty, Facts, Loaded, More, Page, Table } from "../../components";
import { decimal, labelOf, number, percent, texts } from "../../i18n";
import { evidenceSources, knowledgeKinds, processes, words } from "../../i18n/words";

const t = texts({
  title: ["Detailed statistics", "Ausführliche Statistik"],
  lead: [
    "Difficulties and abilities are in logits: one logit more multiplies the odds of success by about 2.7.",
    "Schwierigkeiten und Fähigkeiten sind in Logits angegeben: Ein Logit mehr vervielfacht die Erfolgschance (Odds) um etwa 2,7.",
  ],
  back: ["Overview", "Überblick"],
  none: ["No results yet", "Noch keine Ergebnisse"],
  scale: [(n: number) => `Scale ${n}`, (n) => `Skala ${n}`],
  questions: ["Questions", "Fragen"],
  students: ["Students", "Studierende"],
  ability: ["Ability: mean ± SD", "Fähigkeit: Mittel ± SD"],
  difficulty: ["Difficulty: mean ± SD", "Schwierigkeit: Mittel ± SD"],
  reliability: ["Reliability (EAP, WLE)", "Reliabilität (EAP, WLE)"],
  andersen: ["Andersen's test", "Andersen-Test"],
  quizzes: ["Quizzes", "Tests"],
  attempts: ["Complete attempts", "Vollständige Versuche"],
  weights: ["What predicts difficulty here", "Was hier die Schwierigkeit vorhersagt"],
  weightsHow: [
    "How far each source is believed before a question has answers.",
    "Wie weit jeder Quelle vertraut wird, bevor eine Frage Antworten hat.",
  ],
  source: ["Source", "Quelle"],
  weight: ["Weight", "Gewicht"],
  tested: ["Tested on", "Geprüft an"],
  means: ["Mean difficulty by Bloom level", "Mittlere Schwierigkeit nach Bloom-Stufe"],
  level: ["Level", "Stufe"],
  models: ["Linear models of difficulty", "Lineare Modelle der Schwierigkeit"],
  term: ["Term", "Term"],
  estimate: ["Estimate", "Schätzung"],
  similarity: ["Difficulty and the likeness of answers", "Schwierigkeit und Ähnlichkeit der Antworten"],
  toEachOther: ["To each other", "Untereinander"],
  toReference: ["To the model answer", "Zur Musterantwort"],
  raters: ["Agreement between raters of Bloom levels", "Übereinstimmung bei den Bloom-Stufen"],
});

const Statistics = graphql(`
  query Statistics($id: ID!) {
    course(id: $id) {
      quizzes(first: 500) {
        nodes {
          id
          name
          statistics {
            alpha
            completeAttempts
          }
        }
      }
      bloomAgreement {
        raters
        dimension
        questions
        agreement
        kappa
      }
      calibration {
        scales {
          name
          questionCount
          studentCount
          reliability
          wleReliability
          population {
            mean
            sd
          }
          difficulties {
            mean
            sd
          }
          andersen {
            likelihoodRatio
            df
            p
          }
        }
        sourceWeights {
          source
          weight
          questions
        }
        study {
          means {
            process
            knowledge
            mean
            questions
          }
          models {
            name
            observations
            adjustedRSquared
            p
            coefficients {
              term
              estimate
              standardError
              p
            }
          }
          answerSimilarity {
            rho
            p
            observations
          }
          referenceSimilarity {
            rho
            p
            observations
          }
        }
      }
    }
  }
`);

const spread = ({ mean, sd }: { mean: number; sd: number }): string => `${decimal(mean)} ± ${decimal(sd)}`;
const pValue = (p: number): string => (p < 0.001 ? `p < ${decimal(0.001, 3)}` : `p = ${decimal(p, 3)}`);
const rank = ({ rho, p, observations }: { rho: number; p: number; observations: number }): string =>
  `ρ = ${decimal(rho)}, ${pValue(p)}, n = ${observations}`;

export default function StatisticsPage() {
  const { id, path } = useCourse();
  return (
    <Page title={t.title} lead={t.lead} back={{ to: path, label: t.back }}>
      <Loaded query={useData(Statistics, { id })}>
        {({ course }) => {
          if (!course?.calibration)
            return (
              <Card>
                <Empty icon={Hourglass} title={t.none} />
              </Card>
            );
          const { scales, sourceWeights, study } = course.calibration;
          const margins = study.means.filter(({ process, knowledge }) => !process !== !knowledge);
          return (
            <div className="columns two">
              {scales.map((scale, at) => (
                <Card key={scale.name} title={t.scale(at + 1)}>
                  <Facts
                    rows={[
                      [t.questions, number(scale.questionCount)],
                      [t.students, number(scale.studentCount)],
                      [t.ability, spread(scale.population)],
                      [t.difficulty, spread(scale.difficulties)],
                      [t.reliability, `${decimal(scale.reliability)} · ${decimal(scale.wleReliability)}`],
                      scale.andersen && [
                        t.andersen,
                        `χ²(${scale.andersen.df}) = ${decimal(scale.andersen.likelihoodRatio, 1)}, ${pValue(scale.andersen.p)}`,
                      ],
                    ]}
                  />
                </Card>
              ))}
              <Card title={t.quizzes}>
                <Table
                  label={t.quizzes}
                  rows={course.quizzes.nodes}
                  columns={[
                    { head: words.quiz, cell: ({ name }) => name },
                    {
                      head: t.attempts,
                      kind: "number",
                      cell: ({ statistics }) => decimal(statistics?.completeAttempts, 0),
                    },
                    { head: "Cronbach α", kind: "number", cell: ({ statistics }) => decimal(statistics?.alpha) },
                  ]}
                />
              </Card>
              <Card title={t.weights} lead={t.weightsHow}>
                <Table
                  label={t.weights}
                  rows={sourceWeights}
                  columns={[
                    { head: t.source, cell: ({ source }) => labelOf(evidenceSources, source) },
                    { head: t.weight, kind: "number", cell: ({ weight }) => decimal(weight) },
                    { head: t.tested, kind: "number", cell: ({ questions }) => words.questionCount(questions) },
                  ]}
                />
              </Card>
              {margins.length > 0 && (
                <Card title={t.means}>
                  <Table
                    label={t.means}
                    rows={margins}
                    columns={[
                      {
                        head: t.level,
                        cell: ({ process, knowledge }) => (process ? processes[process] : knowledgeKinds[knowledge!]),
                      },
                      { head: t.questions, kind: "number", cell: ({ questions }) => number(questions) },
                      { head: words.difficulty, kind: "number", cell: ({ mean }) => decimal(mean) },
                    ]}
                  />
                </Card>
              )}
              {study.models.length > 0 && (
                <Card title={t.models}>
                  {study.models.map(({ name, observations, adjustedRSquared, p, coefficients }) => (
                    <More
                      key={name}
                      label={`${labelOf({}, name)}: R²adj = ${decimal(adjustedRSquared)}, ${pValue(p)}, n = ${observations}`}
                    >
                      <Table
                        label={labelOf({}, name)}
                        rows={coefficients}
                        columns={[
                          { head: t.term, cell: ({ term }) => term },
                          {
                            head: t.estimate,
                            kind: "number",
                            cell: ({ estimate, standardError }) => spread({ mean: estimate, sd: standardError }),
                          },
                          { head: "p", kind: "number", cell: ({ p }) => decimal(p, 3) },
                        ]}
                      />
                    </More>
                  ))}
                </Card>
              )}
              {study.answerSimilarity && (
                <Card title={t.similarity}>
                  <Facts
                    rows={[
                      [t.toEachOther, rank(study.answerSimilarity)],
                      study.referenceSimilarity && [t.toReference, rank(study.referenceSimilarity)],
                    ]}
                  />
                </Card>
              )}
              {course.bloomAgreement.length > 0 && (
                <Card title={t.raters}>
                  <Facts
                    rows={course.bloomAgreement.map(({ raters, dimension, questions, agreement, kappa }) => [
                      `${raters.join(" & ")} (${labelOf({}, dimension)})`,
                      `${percent(agreement)}, κ = ${decimal(kappa)}, n = ${questions}`,
                    ])}
                  />
                </Card>
              )}
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}
