import { Arg, Ctx, Field, ID, InputType, Mutation, Resolver } from "type-graphql";
import type { Context } from "../services/context.js";
import { loadMarking, type Marking } from "../services/marking/state.js";
import { undoTask } from "../services/marking/undo-task.js";
import { MarkingPayload } from "./marking.js";
import { doc } from "./support/describe.js";
import { localId } from "./support/ids.js";

@InputType(doc("Names a task that you have submitted."))
class MarkingUndoInput {
  @Field(() => ID, doc("The task."))
  taskId!: string;
}

@Resolver()
export class MarkingUndoResolver {
  @Mutation(() => MarkingPayload, doc("Withdraws the marks that a task gave. `markingNext` then hands you it again."))
  async markingUndo(
    @Ctx() ctx: Context,
    @Arg("input", () => MarkingUndoInput) { taskId }: MarkingUndoInput,
  ): Promise<{ marking: Marking }> {
    return { marking: await loadMarking(ctx, await undoTask(ctx, localId("MarkingTask", taskId, "taskId"))) };
  }
}
