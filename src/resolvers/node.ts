import { Arg, Ctx, ID, Query, Resolver } from "type-graphql";
import type { ObjectLiteral } from "typeorm";
import { activities } from "../services/activities/activities.js";
import { calibrations } from "../services/calibration-results.js";
import type { Context } from "../services/context.js";
import { courses } from "../services/courses.js";
import { imports } from "../services/imports.js";
import { jobs } from "../services/jobs.js";
import { materials } from "../services/materials.js";
import { platforms, sites } from "../services/platforms/platforms.js";
import { approvals } from "../services/marking/approvals.js";
import { questions, questionVersions } from "../services/questions.js";
import { quizzes } from "../services/quizzes.js";
import { responses } from "../services/responses.js";
import type { Source } from "../services/scope.js";
import { attempts, sections, students } from "../services/students.js";
import { apiTokens } from "../services/tokens.js";
import { optional } from "./support/describe.js";
import { Node, parseId } from "./support/ids.js";
import { ofResponse, one } from "./support/loaders.js";

/** Where each type that implements `Node` is read from, apart from `Response`, whose key has two parts. */
const SOURCES = new Map<string, Source<ObjectLiteral>>(
  Object.entries({
    Activity: activities,
    Approval: approvals,
    Attempt: attempts,
    Calibration: calibrations,
    Course: courses,
    Import: imports,
    Job: jobs,
    Material: materials,
    Platform: platforms,
    Question: questions,
    QuestionVersion: questionVersions,
    Quiz: quizzes,
    Section: sections,
    Site: sites,
    Student: students,
    Token: apiTokens,
  }),
);

@Resolver()
export class NodeResolver {
  @Query(() => Node, optional("Any object by its id; null if you reach none with this id."))
  async node(@Ctx() ctx: Context, @Arg("id", () => ID) id: string): Promise<object | null> {
    const { type, key } = parseId(id) ?? { type: "", key: [] };
    const source = SOURCES.get(type);
    const row =
      type === "Response"
        ? (await ofResponse(ctx, responses, { attemptId: key[0], questionId: key[1] }))[0]
        : source && (await one(ctx, source, key[0]));
    return row ? { ...row, __typename: type } : null;
  }
}
