import { graphql } from "../../api";
import type { MarkingNextMutation, MarkingQuery } from "../../generated/graphql";

export const MarkingDocument = graphql(`
  query Marking($quizId: ID!) {
    marking(quizId: $quizId) {
      quiz {
        id
        name
      }
      prepared
      revision
      canApprove
      awaitingCount
      confidentCount
      destination {
        kind
        message
        needsRoster
      }
      advice {
        action
      }
      agreement {
        checks
        checksWanted
        agreed
        low
        high
      }
      questions {
        question {
          id
          name
          text
        }
        answerCount
        awaitingCount
        comments {
          text
        }
      }
      approvals {
        nodes {
          id
          count
          approvedBy
          createdAt
          undoneAt
        }
      }
    }
  }
`);
export const Start = graphql(`
  mutation MarkingStart($quizId: ID!) {
    markingStart(input: { quizId: $quizId }) {
      userErrors {
        code
        message
      }
    }
  }
`);
export const Next = graphql(`
  mutation MarkingNext($input: MarkingNextInput!) {
    markingNext(input: $input) {
      task {
        taskId
        kind
        copyCount
        response {
          id
          text
          maxScore
          question {
            id
          }
          version {
            text
            html
            language
            referenceAnswers
          }
          attempt {
            student {
              name
              sourceId
            }
          }
        }
        alike {
          id
          text
        }
        suggestion {
          score
          confidence
          confident
          doubt
          parts {
            text
            verdict
          }
          nearestMarked {
            text
            score
          }
        }
      }
      userErrors {
        code
        message
      }
    }
  }
`);
export const Submit = graphql(`
  mutation MarkingSubmit($input: MarkingSubmitInput!) {
    markingSubmit(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);
export const Undo = graphql(`
  mutation MarkingUndo($taskId: ID!) {
    markingUndo(input: { taskId: $taskId }) {
      userErrors {
        code
        message
      }
    }
  }
`);

export type Marking = NonNullable<MarkingQuery["marking"]>;
export type Task = NonNullable<MarkingNextMutation["markingNext"]["task"]>;
