import { Ctx, Field, Int, ObjectType, Root } from "type-graphql";
import type { Notice } from "../domain/errors.js";
import type { FileSummary, ImportChanges, QuizSummary } from "../domain/import.js";
import type { Quiz } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { quizzes } from "../services/quizzes.js";
import { NoticeType } from "./notice.js";
import { QuizType } from "./quiz.js";
import { doc, optional } from "./support/describe.js";
import { one } from "./support/loaders.js";

@ObjectType("ImportedFile", doc("What one file was understood to be, before it was joined to the others."))
class ImportedFileType implements FileSummary {
  @Field(() => String, doc("Its name, with the sheet's where a workbook has several."))
  name!: string;

  @Field(() => String, doc('Its kind, in words: "Moodle Grades report".'))
  format!: string;

  @Field(() => Int, doc("How many questions it holds or has a column for."))
  questions!: number;

  @Field(() => Int, doc("How many students it holds."))
  students!: number;

  @Field(() => Int, doc("How many attempts it holds, finished or not."))
  attempts!: number;
}

@ObjectType("ImportedQuiz", doc("A quiz that the files are about, as it stands after the import."))
class ImportedQuizType {
  @Field(() => String, doc("Its name."))
  name!: string;

  @Field(() => Boolean, doc("False where the files are added to a quiz that the course had."))
  isNew!: boolean;

  @Field(() => Int, doc("How many questions it has, counting each that a random slot can draw."))
  questions!: number;

  @Field(() => Int, doc("How many attempts it has, finished or not."))
  attempts!: number;

  @Field(() => QuizType, optional("The stored quiz; null for a new one until the import is committed."))
  quiz(@Root() { quizId }: QuizSummary, @Ctx() ctx: Context): Promise<Quiz | null> {
    return one(ctx, quizzes, quizId);
  }
}

@ObjectType("ImportChanges", doc("How many things an import changes."))
class ImportChangesType implements ImportChanges {
  @Field(() => Int, doc("Questions that are new to the course."))
  questionsAdded!: number;

  @Field(() => Int, doc("Questions that get a new version and keep their history."))
  questionsUpdated!: number;

  @Field(() => Int, doc("Questions that were known only from a report, and that the files say more of."))
  questionsIdentified!: number;

  @Field(() => Int, doc("Questions in the files that the course has already."))
  questionsUnchanged!: number;

  @Field(() => Int, doc("Students who are new to the course."))
  studentsAdded!: number;

  @Field(() => Int, doc("Stored students whom the files prove to be the same as another."))
  studentsMerged!: number;

  @Field(() => Int, doc("New attempts."))
  attemptsAdded!: number;

  @Field(() => Int, doc("New responses."))
  responsesAdded!: number;

  @Field(() => Int, doc("Stored responses that gain their answer or their question, and keep their mark."))
  responsesUpdated!: number;

  @Field(() => Int, doc("Stored responses that the files mark for the first time, or regrade."))
  marksChanged!: number;

  @Field(() => Int, doc("Marks given in Itemwise that the files disagree with. They are not overwritten."))
  marksKept!: number;
}

@ObjectType("ImportSummary", doc("What an import will do or, once committed, what it did."))
export class ImportSummaryType {
  @Field(() => [ImportedFileType], doc("What each file was understood to be."))
  files!: FileSummary[];

  @Field(() => [ImportedQuizType], doc("The quizzes that the files are about."))
  quizzes!: QuizSummary[];

  @Field(() => ImportChangesType, doc("What changes."))
  changes!: ImportChanges;

  @Field(() => Boolean, doc("True where the course already holds all that the files say."))
  changesNothing!: boolean;

  @Field(() => [NoticeType], doc("What was left out, what was assumed, and what another file could add."))
  warnings!: Notice[];
}
