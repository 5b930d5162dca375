import { Ctx, Field, ObjectType, Query, Resolver, GraphQLISODateTime } from "type-graphql";
import type { Permission, Role } from "../domain/access.js";
import type { Caller } from "../services/access.js";
import type { Context } from "../services/context.js";
import { PermissionEnum, RoleEnum } from "./enums.js";
import { describeEnum, doc, optional } from "./support/describe.js";

const ViewerKindEnum = describeEnum("ViewerKind", "Whom a token stands for.", {
  ADMIN: "The installation's admin, who reaches every course.",
  MEMBER: "A person or program with a role in one course.",
  CONNECTOR: "An LMS's connector, which reaches its site's connected courses.",
});

@ObjectType(doc("Whoever sent this request."))
class Viewer {
  @Field(() => ViewerKindEnum, doc("Whom the token stands for."))
  kind!: Caller["kind"];

  @Field(() => RoleEnum, optional("A member's role."))
  role!: Role | null;

  @Field(() => [PermissionEnum], doc("What the viewer may do, in every course that `courses` lists."))
  permissions!: Permission[];

  @Field(() => GraphQLISODateTime, optional("When the token stops working, unless it is renewed."))
  expiresAt!: Date | null;
}

@Resolver()
export class ViewerResolver {
  @Query(() => Viewer, doc("Who you are and what you may do."))
  viewer(@Ctx() { caller: { kind, member, permissions, token } }: Context): Viewer {
    return { kind, role: member?.role ?? null, permissions: [...permissions], expiresAt: token?.expiresAt ?? null };
  }
}
