import { Ctx, Field, ObjectType, Query, Resolver } from "type-graphql";
import type { Inference } from "../ml/runtime/inference.js";
import type { Context } from "../services/context.js";
import { describeEnum, doc, optional } from "./support/describe.js";

type Status = ReturnType<Inference["status"]>;

const EncoderStateEnum = describeEnum<Status["state"]>("EncoderState", "Whether the sentence encoder is in use.", {
  LOADING: "It is being fetched or loaded. Until then the models that need no encoder are used.",
  READY: "It is in use.",
  UNAVAILABLE: "It could not be had, so the models that need no encoder are used.",
  OFF: "The admin has switched it off.",
});

@ObjectType(doc("How this server reads text."))
class InferenceStatus {
  @Field(() => EncoderStateEnum, doc("Whether the encoder is in use."))
  state!: Status["state"];

  @Field(() => String, optional("The device that it runs on: `cuda`, `webgpu` or `cpu`."))
  device!: string | null;

  @Field(() => String, optional("The encoder's name."))
  encoder!: string | null;

  @Field(() => String, doc("The same, in a sentence for people."))
  message!: string;
}

@Resolver()
export class InferenceResolver {
  @Query(() => InferenceStatus, doc("The encoder and the device in use."))
  inference(@Ctx() ctx: Context): InferenceStatus {
    return ctx.inference.status();
  }
}
