import { graphql } from "../api";

export const NativeQuizzes = graphql(`
  query NativeQuizzes($courseId: ID!) {
    course(id: $courseId) {
      nativeQuizzes {
        moodle {
          allowed
          active
          contactedAt
        }
        canvas {
          available
          connectedAs
        }
        quizzes {
          kind
          lmsId
          name
          syncedAt
          problem
          marks {
            waiting
            written
            kept
            refused
            missing
          }
        }
      }
      jobs(first: 1, kind: CANVAS_SYNC) {
        nodes {
          ...JobState
        }
      }
    }
  }
`);
export const CanvasQuizzes = graphql(`
  query CanvasQuizzes($courseId: ID!) {
    canvasQuizzes(courseId: $courseId) {
      kind
      lmsId
      name
      hasAnswers
    }
  }
`);
export const ConnectorAllow = graphql(`
  mutation ConnectorAllow($courseId: ID!, $allowed: Boolean!) {
    connectorAllow(input: { courseId: $courseId, allowed: $allowed }) {
      userErrors {
        code
        message
      }
    }
  }
`);
export const ConnectionSync = graphql(`
  mutation ConnectionSync($courseId: ID!) {
    connectionSync(input: { courseId: $courseId }) {
      userErrors {
        code
        message
      }
    }
  }
`);
export const CanvasConnect = graphql(`
  mutation CanvasConnect($courseId: ID!) {
    canvasConnect(input: { courseId: $courseId }) {
      url
      userErrors {
        code
        message
      }
    }
  }
`);
export const CanvasDisconnect = graphql(`
  mutation CanvasDisconnect($courseId: ID!) {
    canvasDisconnect(input: { courseId: $courseId }) {
      userErrors {
        code
        message
      }
    }
  }
`);
export const CanvasQuizzesPick = graphql(`
  mutation CanvasQuizzesPick($input: CanvasQuizzesPickInput!) {
    canvasQuizzesPick(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);
