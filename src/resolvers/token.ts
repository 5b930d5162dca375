import {
  Arg,
  Args,
  Ctx,
  Field,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { Role } from "../domain/access.js";
import type { Course, Token } from "../entities/index.js";
import { createSignInLink, type IssuedToken, signIn } from "../services/authentication.js";
import type { Context } from "../services/context.js";
import { courses } from "../services/courses.js";
import { apiTokens, createToken, renewToken, revokeToken } from "../services/tokens.js";
import { CourseType } from "./course.js";
import { RoleEnum } from "./enums.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { globalId, localId, Node, optionalId } from "./support/ids.js";
import { one } from "./support/loaders.js";
import { DeletePayload, Payload } from "./support/payload.js";

@ObjectType("Token", { implements: Node, description: "A credential. Its secret is shown once and never stored." })
class TokenType {
  @Field(() => String, doc("What it is for."))
  name!: string;

  @Field(() => Boolean, doc("Whether it stands for the admin."))
  admin!: boolean;

  @Field(() => CourseType, optional("The one course that it reaches."))
  course(@Root() token: Token, @Ctx() ctx: Context): Promise<Course | null> {
    return one(ctx, courses, token.courseId);
  }

  @Field(() => RoleEnum, optional("Its role in that course."))
  role!: Role | null;

  @Field(() => Boolean, doc("Whether it can change nothing."))
  readOnly!: boolean;

  @Field(() => Boolean, doc("Whether it can see no single student's data."))
  aggregatesOnly!: boolean;

  @Field(() => GraphQLISODateTime, doc("When its secret was issued."))
  createdAt!: Date;

  @Field(() => GraphQLISODateTime, optional("When it stops working; null for never."))
  expiresAt!: Date | null;
}
const TokenConnection = connectionType("Token", () => TokenType);

@ObjectType(doc("A token with its new secret."))
class TokenPayload extends Payload {
  @Field(() => TokenType, optional("The token."))
  token!: Token;

  @Field(() => String, optional("Send it as `Authorization: Bearer <secret>`. It cannot be shown again."))
  secret!: string;
}

@ObjectType(doc("A new session."))
export class SessionPayload extends Payload {
  @Field(() => String, optional("Send it as `Authorization: Bearer <secret>`. `viewer` says when it expires."))
  secret!: string;
}

@ObjectType(doc("A new sign-in link."))
class SignInLinkPayload extends Payload {
  @Field(() => String, optional("Signs in as the admin, once, within 24 hours."))
  url!: string;
}

@InputType(doc("A token to issue. Give exactly one of `courseId`, `siteId` and `admin`."))
class TokenCreateInput {
  @Field(() => String, doc("What it is for."))
  name!: string;

  @Field(() => ID, optional("The one course that it reaches."))
  courseId?: string | null;

  @Field(() => RoleEnum, { description: "Its role in that course.", defaultValue: "INSTRUCTOR" })
  role!: Role;

  @Field(() => [ID], optional("The only sections whose students it sees."))
  sectionIds?: string[] | null;

  @Field(() => ID, optional("The site whose connector it is for."))
  siteId?: string | null;

  @Field(() => Boolean, { description: "Whether it stands for the admin.", defaultValue: false })
  admin!: boolean;

  @Field(() => Boolean, { description: "Whether it can change nothing.", defaultValue: false })
  readOnly!: boolean;

  @Field(() => Boolean, { description: "Whether it can see no single student's data.", defaultValue: false })
  aggregatesOnly!: boolean;

  @Field(() => Int, optional("Its life in days; null for no end."))
  expiresInDays?: number | null;
}

@InputType(doc("Names a token."))
class TokenIdInput {
  @Field(() => ID, optional("An API token; null for the token that sent this request."))
  id?: string | null;
}

@InputType(doc("The code of a sign-in link."))
class SessionCreateInput {
  @Field(() => String, doc("What follows `#sign-in=` in the link."))
  code!: string;
}

@Resolver()
export class TokenResolver {
  @Query(() => TokenConnection, doc("The API tokens that you manage, oldest first."))
  tokens(@Ctx() ctx: Context, @Args(() => PageArgs) args: PageArgs): Connection<Token> {
    return connection(ctx, "Query.tokens", 0, args, () => ({ rows: apiTokens(ctx) }));
  }

  @Mutation(() => TokenPayload, doc("Issues an API token."))
  async tokenCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => TokenCreateInput) input: TokenCreateInput,
  ): Promise<IssuedToken> {
    return createToken(ctx, {
      ...input,
      courseId: optionalId("Course", input.courseId, "courseId"),
      siteId: optionalId("Site", input.siteId, "siteId"),
      sectionIds: input.sectionIds?.map((id) => localId("Section", id, "sectionIds")) ?? null,
    });
  }

  @Mutation(
    () => TokenPayload,
    doc("Gives a token a new secret and as long again to live. The old secret stops working."),
  )
  tokenRenew(@Ctx() ctx: Context, @Arg("input", () => TokenIdInput) { id }: TokenIdInput): Promise<IssuedToken> {
    return renewToken(ctx, optionalId("Token", id));
  }

  @Mutation(() => DeletePayload, doc("Revokes a token at once. With no id, this signs you out."))
  async tokenRevoke(
    @Ctx() ctx: Context,
    @Arg("input", () => TokenIdInput) { id }: TokenIdInput,
  ): Promise<DeletePayload> {
    return { deletedId: globalId("Token", await revokeToken(ctx, optionalId("Token", id))) };
  }

  @Mutation(() => SignInLinkPayload, doc("Makes a one-time sign-in link for the admin."))
  async signInLinkCreate(@Ctx() ctx: Context): Promise<SignInLinkPayload> {
    return { url: await createSignInLink(ctx) };
  }

  @Mutation(() => SessionPayload, doc("Trades the code of a sign-in link for a session of 8 hours. It needs no token."))
  sessionCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => SessionCreateInput) { code }: SessionCreateInput,
  ): Promise<SessionPayload> {
    return signIn(ctx, code);
  }
}
