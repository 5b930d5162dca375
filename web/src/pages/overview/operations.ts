import { graphql } from "../../api";
import type { OverviewQuery } from "../../generated/graphql";

export const OverviewDocument = graphql(`
  query Overview($id: ID!, $marks: Boolean!) {
    course(id: $id) {
      questions(first: 0) {
        totalCount
      }
      measured: questions(first: 0, filter: { measured: true }) {
        totalCount
      }
      flagged: questions(first: 100, filter: { flagged: true }, sort: RESPONSES, descending: true) {
        totalCount
        nodes {
          id
          name
          text
          flags {
            code
            reason
          }
        }
      }
      quizzes(first: 500) {
        nodes {
          id
          name
          awaitingMarkCount @include(if: $marks)
        }
      }
      lastRun: jobs(kind: CALIBRATION, first: 1) {
        nodes {
          error {
            message
          }
        }
      }
      calibration {
        createdAt
        studentCount
        warnings {
          message
        }
        scales {
          name
          questionCount
          studentCount
          reliability
        }
      }
      wrightMap {
        scale
        logit
        studentCount
        levelCounts
      }
      chapters: difficultyGroups(by: CHAPTER) {
        ...Group
      }
      types: difficultyGroups(by: TYPE) {
        ...Group
      }
      processes: difficultyGroups(by: BLOOM_PROCESS) {
        ...Group
      }
    }
  }
`);
graphql(`
  fragment Group on DifficultyGroup {
    key
    questionCount
    levelCounts
    errorRate
  }
`);

export type Overview = NonNullable<OverviewQuery["course"]>;
