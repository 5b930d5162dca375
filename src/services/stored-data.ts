import * as entities from "../entities/index.js";

type Entity = abstract new () => object;

export interface StoredKind {
  about: "STUDENTS" | "STAFF" | "NOBODY";
  description: string;
  entities: Entity[];
}

/** All that the database holds. A test fails while an entity is missing here. */
export const STORED_DATA = {
  IDENTITY: {
    about: "STUDENTS",
    description: "A student's name, if names are kept, their ids, a keyed hash of their email, and their sections.",
    entities: [entities.Student, entities.StudentAlias, entities.SectionStudent],
  },
  ANSWERS: {
    about: "STUDENTS",
    description: "Attempts with their times, answers and drafts.",
    entities: [entities.Attempt, entities.Response, entities.AnswerSheet],
  },
  MARKS: {
    about: "STUDENTS",
    description: "Every mark with its origin and feedback, approved suggestions, and requests for a review.",
    entities: [entities.Mark, entities.GradeSuggestion, entities.MarkingTask, entities.ReviewRequest],
  },
  RESULTS: {
    about: "STUDENTS",
    description: "Totals, abilities, exceptions such as extra time, and what was sent to the LMS.",
    entities: [entities.Participant, entities.StudentAbility, entities.MarkDelivery],
  },
  VECTORS: {
    about: "STUDENTS",
    description: "What the models made of written answers, in the database and in the disk cache.",
    entities: [entities.QuestionGrading],
  },
  UPLOADS: {
    about: "STUDENTS",
    description: "Uploaded files, until they are imported and for six hours at most.",
    entities: [entities.Upload],
  },
  IMPORTS: {
    about: "STUDENTS",
    description: "Imports and jobs, with file names, messages, and the earlier values that an undo needs.",
    entities: [entities.Import, entities.ImportUndo, entities.ImportStudentUndo, entities.Job],
  },
  ERASED: {
    about: "STUDENTS",
    description: "A keyed hash of each id of an erased student, so that imports leave them out.",
    entities: [entities.ErasedAlias],
  },
  MEMBERS: {
    about: "STAFF",
    description: "The role, LTI id and name of each person who has launched, students too, and hashes of tokens.",
    entities: [entities.Member, entities.Token, entities.CanvasGrant],
  },
  AUDIT: {
    about: "STAFF",
    description: "Who viewed, exported or erased student data, approved marks, or rated a question.",
    entities: [entities.AccessEntry, entities.Approval, entities.BloomRating],
  },
  CONTENT: {
    about: "NOBODY",
    description: "Courses, sections, questions, images, quizzes, activities and teaching material.",
    entities: [
      ...[entities.Course, entities.Section, entities.Question, entities.QuestionVersion, entities.QuestionAlias],
      ...[entities.Image, entities.Quiz, entities.QuizItem, entities.Activity, entities.Material],
    ],
  },
  STATISTICS: {
    about: "NOBODY",
    description: "Difficulties, flags, a class's statistics, and models trained on questions.",
    entities: [entities.Calibration, entities.QuestionEstimate, entities.TrainedModel],
  },
  SETUP: {
    about: "NOBODY",
    description: "Settings, LMS registrations and connections, encrypted keys, and short-lived request counts.",
    entities: [
      ...[entities.Installation, entities.Platform, entities.Site, entities.LmsCourse, entities.ToolKey],
      ...[entities.LtiRecord, entities.MoodleLink, entities.CanvasKey, entities.ConnectedQuiz, entities.RateCount],
    ],
  },
} satisfies Record<string, StoredKind>;

export type StoredCategory = keyof typeof STORED_DATA;
