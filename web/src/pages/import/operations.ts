import { graphql } from "../../api";
import type { ImportsQuery } from "../../generated/graphql";

export const Imports = graphql(`
  query Imports($id: ID!, $first: Int!, $after: String) {
    course(id: $id) {
      imports(first: $first, after: $after) {
        totalCount
        pageInfo {
          hasNextPage
          endCursor
        }
        nodes {
          ...ImportParts
        }
      }
    }
  }
`);
export const OneImport = graphql(`
  query OneImport($id: ID!, $courseId: ID!) {
    import(id: $id) {
      ...ImportParts
    }
    course(id: $courseId) {
      quizzes(first: 500) {
        nodes {
          id
          name
        }
      }
    }
  }
`);
graphql(`
  fragment ImportParts on Import {
    id
    status
    createdAt
    fileNames
    error {
      message
    }
    job {
      ...JobState
    }
    summary {
      changesNothing
      files {
        name
        format
        questions
        attempts
      }
      quizzes {
        name
        isNew
        questions
        attempts
      }
      warnings {
        code
        message
      }
      changes {
        questionsAdded
        questionsUpdated
        questionsIdentified
        studentsAdded
        studentsMerged
        attemptsAdded
        responsesAdded
        responsesUpdated
        marksChanged
        marksKept
      }
    }
  }
`);
export const ImportCreate = graphql(`
  mutation ImportCreate($input: ImportCreateInput!) {
    importCreate(input: $input) {
      import {
        id
      }
      userErrors {
        code
        message
      }
    }
  }
`);
export const ImportCommit = graphql(`
  mutation ImportCommit($id: ID!) {
    importCommit(input: { id: $id }) {
      import {
        job {
          id
        }
      }
      userErrors {
        code
        message
      }
    }
  }
`);
export const ImportCancel = graphql(`
  mutation ImportCancel($id: ID!) {
    importCancel(input: { id: $id }) {
      import {
        id
      }
    }
  }
`);
export const ImportUndo = graphql(`
  mutation ImportUndo($input: ImportUndoInput!) {
    importUndo(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

export type Import = NonNullable<ImportsQuery["course"]>["imports"]["nodes"][number];
