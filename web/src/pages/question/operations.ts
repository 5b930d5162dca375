import { graphql } from "../../api";
import type { QuestionPageQuery } from "../../generated/graphql";

export const QuestionDocument = graphql(`
  query QuestionPage($id: ID!, $students: Boolean!) {
    question(id: $id) {
      id
      name
      text
      html
      type
      chapter
      maxScore
      language
      explanation
      excluded
      placeholder
      referenceAnswers
      options {
        text
        html
        correct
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
      gaps {
        answers {
          text
          credit
        }
      }
      difficulty {
        ...DifficultyParts
      }
      difficultySources {
        source
        shift
        weight
      }
      estimates(first: 100) {
        nodes {
          createdAt
          responseCount
          difficulty {
            ...DifficultyParts
          }
        }
      }
      flags {
        code
        reason
        remedy
        suggestedKey
      }
      dismissedFlags {
        code
      }
      bloom {
        ...BloomParts
        overruled {
          process
          knowledge
        }
      }
      answerVariation {
        similarity
      }
      statistics {
        responses
        facility
        itemRest
        infit
        outfit
        notes {
          message
        }
        measure {
          se
          steps
          credits
        }
        abilityGroups {
          ability
          share
          count
        }
        options {
          count
          share
          shareByAbility
        }
        sections {
          group
          responses
          successRate
          othersSuccessRate
        }
        sittings {
          group
          responses
          successRate
          othersSuccessRate
        }
      }
      nearMisses @include(if: $students) {
        text
        accepted
        responseCount
      }
      rescoredResponses(first: 200) @include(if: $students) {
        totalCount
        nodes {
          id
          score
          sourceScore
          attempt {
            quiz {
              name
            }
            student {
              name
              sourceId
            }
          }
        }
      }
    }
  }
`);
graphql(`
  fragment BloomParts on Bloom {
    process
    knowledge
    processFromWording {
      level
      words
    }
    context {
      answerPresented
      passages {
        material
        page
        text
      }
    }
  }
`);
graphql(`
  fragment RegradingParts on Regrading {
    message
    steps
    quiz {
      id
      name
    }
  }
`);

export type Question = NonNullable<QuestionPageQuery["question"]>;
