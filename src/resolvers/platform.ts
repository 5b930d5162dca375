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
import type { LmsProduct } from "../domain/lms.js";
import type { Platform } from "../entities/index.js";
import { toolUrls } from "../lms/tool-configuration.js";
import { requirePermission } from "../services/access.js";
import type { Context } from "../services/context.js";
import {
  type CountedSite,
  createPlatform,
  createRegistrationLink,
  deletePlatform,
  platforms,
  sites,
  updatePlatform,
} from "../services/platforms/platforms.js";
import { rotateKey } from "../services/platforms/tool-keys.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId, Node } from "./support/ids.js";
import { DeletePayload, IdInput, Payload, payloadType } from "./support/payload.js";

export const LmsProductEnum = describeEnum<LmsProduct>("LmsProduct", "A kind of LMS.", {
  MOODLE: "Moodle.",
  CANVAS: "Canvas.",
  OTHER: "Any other that speaks LTI 1.3.",
});

@ObjectType("Site", { implements: Node, description: "One school on a platform. Its first launch creates it." })
class SiteType {
  @Field(() => String, doc("Its name, as the LMS gives it."))
  name!: string;

  @Field(() => Int, doc("How many of its courses have been opened in Itemwise."))
  courseCount!: number;
}
const SiteConnection = connectionType("Site", () => SiteType);

@ObjectType("Platform", { implements: Node, description: "An LTI 1.3 registration with an LMS." })
class PlatformType {
  @Field(() => String, doc("Its name."))
  name!: string;

  @Field(() => LmsProductEnum, doc("Which LMS it is."))
  product!: LmsProduct;

  @Field(() => String, doc("The `iss` of its messages."))
  issuer!: string;

  @Field(() => String, doc("The id that it gave Itemwise."))
  clientId!: string;

  @Field(() => String, doc("Its OpenID Connect authorization endpoint."))
  authorizationUrl!: string;

  @Field(() => String, doc("Its OAuth 2 token endpoint."))
  tokenUrl!: string;

  @Field(() => String, doc("Where it publishes its keys."))
  jwksUrl!: string;

  @Field(() => Boolean, doc("Whether it may launch, and is sent grades."))
  enabled!: boolean;

  @Field(() => [String], doc("The installs that may launch. While there is none, the first to launch is taken."))
  deploymentIds!: string[];

  @Field(() => [String], doc("Installs whose launch was refused. Add one to `deploymentIds` to allow it."))
  pendingDeploymentIds!: string[];

  @Field(() => GraphQLISODateTime, doc("When it was registered."))
  createdAt!: Date;

  @Field(() => SiteConnection, doc("The schools that have launched through it, oldest first."))
  sites(
    @Root() platform: Platform,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<CountedSite> {
    return connection(ctx, "Platform.sites", platform.id, args, () => ({
      rows: sites(ctx).andWhere(`it."platformId" = parent.id`),
    }));
  }
}
const PlatformConnection = connectionType("Platform", () => PlatformType);
const PlatformPayload = payloadType("Platform", "platform", () => PlatformType);

@ObjectType(doc("The addresses that an LMS asks for when Itemwise is registered by hand."))
class LtiTool {
  @Field(() => String, doc("The OpenID Connect initiation address."))
  loginUrl!: string;

  @Field(() => String, doc("The tool's address, its redirection address and its content selection address."))
  launchUrl!: string;

  @Field(() => String, doc("Where Itemwise publishes its keys."))
  jwksUrl!: string;

  @Field(() => String, doc("The JSON of a Canvas developer key. With `?anonymous` it asks for no personal data."))
  canvasJsonUrl!: string;
}

@ObjectType(doc("A new registration link."))
class RegistrationLinkPayload extends Payload {
  @Field(() => String, optional("Paste it into the LMS. It registers one platform."))
  url!: string;

  @Field(() => GraphQLISODateTime, optional("When it stops working."))
  expiresAt!: Date;
}

@ObjectType(doc("A new signing key."))
class ToolKeyPayload extends Payload {
  @Field(() => String, optional("Its `kid`."))
  keyId!: string;
}

@InputType(doc("What a registration asks the LMS for."))
class RegistrationLinkCreateInput {
  @Field(() => Boolean, {
    description: "Whether to ask for names and emails, which join students to imported reports.",
    defaultValue: true,
  })
  personalData!: boolean;

  @Field(() => String, optional("The only LMS that may use the link. Needed for one that has no public address."))
  url?: string | null;
}

@InputType(doc("How to replace the signing key."))
class ToolKeyRotateInput {
  @Field(() => Boolean, {
    description: "Withdraws the old keys at once, rather than after a week.",
    defaultValue: false,
  })
  revoke!: boolean;
}

@InputType()
abstract class PlatformFields {
  @Field(() => String, optional("Its name."))
  name?: string;

  @Field(() => String, optional("Its OpenID Connect authorization endpoint."))
  authorizationUrl?: string;

  @Field(() => String, optional("Its OAuth 2 token endpoint."))
  tokenUrl?: string;

  @Field(() => String, optional("Where it publishes its keys."))
  jwksUrl?: string;

  @Field(() => [String], optional("All the installs that may launch. With none, the first to launch is taken."))
  deploymentIds?: string[];
}

@InputType(doc("A platform to register by hand. For Moodle and Canvas, the issuer and endpoints follow from `url`."))
class PlatformCreateInput extends PlatformFields {
  @Field(() => LmsProductEnum, doc("Which LMS it is."))
  product!: LmsProduct;

  @Field(() => String, doc("The id that the LMS gave Itemwise."))
  clientId!: string;

  @Field(() => String, optional("The address of a Moodle, or of a self-hosted Canvas."))
  url?: string;

  @Field(() => String, optional("The `iss` of its messages."))
  issuer?: string;
}

@InputType(doc("Changes to a platform. A field that is left out stays as it is."))
class PlatformUpdateInput extends PlatformFields {
  @Field(() => ID, doc("The platform."))
  id!: string;

  @Field(() => Boolean, optional("False refuses its launches, ends its sessions and stops its grades."))
  enabled?: boolean;
}

@InputType(doc("Names a platform to remove."))
class PlatformDeleteInput extends IdInput {
  @Field(() => Boolean, { description: "Confirms that no launch will reach its courses again.", defaultValue: false })
  withCourses!: boolean;
}

@Resolver()
export class PlatformResolver {
  @Query(() => PlatformConnection, doc("The registered LMSs, oldest first. Needs `ADMINISTER`."))
  platforms(@Ctx() ctx: Context, @Args(() => PageArgs) args: PageArgs): Connection<Platform> {
    return connection(ctx, "Query.platforms", 0, args, () => ({ rows: platforms(ctx) }));
  }

  @Query(() => LtiTool, doc("This installation's LTI addresses. Needs `ADMINISTER`."))
  ltiTool(@Ctx() ctx: Context): LtiTool {
    requirePermission(ctx.caller, "ADMINISTER");
    return toolUrls(ctx.url);
  }

  @Mutation(() => RegistrationLinkPayload, doc("Makes a one-time link for Dynamic Registration, good for a week."))
  registrationLinkCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => RegistrationLinkCreateInput) input: RegistrationLinkCreateInput,
  ): Promise<RegistrationLinkPayload> {
    return createRegistrationLink(ctx, input);
  }

  @Mutation(() => PlatformPayload, doc("Registers a platform by hand."))
  async platformCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => PlatformCreateInput) input: PlatformCreateInput,
  ): Promise<{ platform: Platform }> {
    const filled = Object.entries(input).filter(([, value]) => value !== null);
    return { platform: await createPlatform(ctx, Object.fromEntries(filled) as PlatformCreateInput) };
  }

  @Mutation(() => PlatformPayload, doc("Changes a platform: disables it, or allows a deployment."))
  async platformUpdate(
    @Ctx() ctx: Context,
    @Arg("input", () => PlatformUpdateInput) { id, ...changes }: PlatformUpdateInput,
  ): Promise<{ platform: Platform }> {
    return { platform: await updatePlatform(ctx, localId("Platform", id), changes) };
  }

  @Mutation(() => DeletePayload, doc("Removes a platform. Its courses stay, for the admin and API tokens alone."))
  async platformDelete(
    @Ctx() ctx: Context,
    @Arg("input", () => PlatformDeleteInput) { id, withCourses }: PlatformDeleteInput,
  ): Promise<DeletePayload> {
    await deletePlatform(ctx, localId("Platform", id), withCourses);
    return { deletedId: id };
  }

  @Mutation(
    () => ToolKeyPayload,
    doc("Replaces the key with which Itemwise signs. Every LMS fetches the new one itself."),
  )
  async toolKeyRotate(
    @Ctx() ctx: Context,
    @Arg("input", () => ToolKeyRotateInput) { revoke }: ToolKeyRotateInput,
  ): Promise<ToolKeyPayload> {
    return { keyId: await rotateKey(ctx, revoke) };
  }
}
