import { type ClassType, Field, ID, InputType, ObjectType } from "type-graphql";
import { doc, optional } from "./describe.js";

@ObjectType("UserError", doc("A mistake in a mutation's input, which changed nothing."))
class UserErrorType {
  @Field(() => String, doc("Stable and upper-case, such as `NOT_FOUND` or `INVALID_INPUT`."))
  code!: string;

  @Field(() => String, optional("The input field at fault, with dots between the parts of its path."))
  field!: string | null;

  @Field(() => String, doc("What happened and what to do, fit to show to the user."))
  message!: string;
}

/** Resolvers throw a `UserError` or return the other fields; the schema fills this one in. */
@ObjectType()
export abstract class Payload {
  @Field(() => [UserErrorType], doc("Empty on success. Otherwise the other fields are null."))
  userErrors?: UserErrorType[];
}

/** Declares `<name>Payload`, which holds one object. */
export function payloadType(name: string, field: string, type: () => ClassType): ClassType {
  @ObjectType(`${name}Payload`, doc(`The outcome of a mutation that returns a ${name}.`))
  class ObjectPayload extends Payload {}
  Field(type, optional(`The ${name} as it now is.`))(ObjectPayload.prototype, field);
  return ObjectPayload;
}

/** For a payload's field that costs queries: they run only if the client selects it. */
export function ifSelected<Value>(load: () => Promise<Value>): PromiseLike<Value> {
  return { then: (resolve, reject) => load().then(resolve, reject) };
}

@ObjectType(doc("The outcome of deleting something."))
export class DeletePayload extends Payload {
  @Field(() => ID, optional("The id of what was deleted."))
  deletedId!: string;
}

@InputType(doc("Names one object."))
export class IdInput {
  @Field(() => ID, doc("The object's id."))
  id!: string;
}

@InputType(doc("Names a question or a quiz to delete."))
export class DeleteInput extends IdInput {
  @Field(() => Boolean, { description: "Confirms that students' responses and marks go with it.", defaultValue: false })
  withResponses!: boolean;
}

@InputType(doc("Names one course."))
export class CourseIdInput {
  @Field(() => ID, doc("The course."))
  courseId!: string;
}
