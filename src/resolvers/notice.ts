import { Field, ObjectType } from "type-graphql";
import { doc } from "./support/describe.js";

@ObjectType("Notice", doc("Something for the reader to know."))
export class NoticeType {
  @Field(() => String, doc("Stable and upper-case, for programs."))
  code!: string;

  @Field(() => String, doc("In plain words, for people."))
  message!: string;
}
