import { UserError } from "../../domain/errors.js";
import { inSeconds } from "../../domain/time.js";
import type { Member } from "../../entities/index.js";
import type { DeepLinkingSettings } from "../../lms/launch-message.js";
import { activityLink } from "../../lms/tool-configuration.js";
import { requirePermission } from "../access.js";
import { activities } from "../activities/activities.js";
import type { App, Context } from "../context.js";
import { requireRow } from "../scope.js";
import { protocolOf } from "./protocol.js";
import { seal, unseal } from "./records.js";
import { platformOfCourse } from "./sites.js";

const TICKET_SECONDS = 8 * 3600;

interface Ticket {
  memberId: number;
  deploymentId: string;
  settings: DeepLinkingSettings;
}

/** It is encrypted, since Moodle's return address holds a session key. */
export function deepLinkTicket(
  app: App,
  member: Member,
  deploymentId: string,
  settings: DeepLinkingSettings,
): Promise<string> {
  const ticket: Ticket = { memberId: member.id, deploymentId, settings };
  return seal(app, "deep link", ticket, inSeconds(TICKET_SECONDS));
}

/** The reply lives a minute, so it is signed only when the browser is about to post it. No activity cancels. */
export async function replyToDeepLink(
  ctx: Context,
  sealedTicket: string,
  activityId: number | null,
): Promise<{ returnUrl: string; jwt: string }> {
  requirePermission(ctx.caller, "QUESTIONS_WRITE");
  const { member } = ctx.caller;
  const ticket = await unseal<Ticket>(ctx, "deep link", sealedTicket);
  if (!ticket || ticket.memberId !== member?.id) {
    throw new UserError(
      "LINK_EXPIRED",
      "The LMS is no longer waiting for this choice. Close this window and start again.",
      "ticket",
    );
  }
  const activity = activityId === null ? null : await requireRow(activities(ctx), activityId, "activityId");
  if (activity && !ticket.settings.accept_types.includes("ltiResourceLink")) {
    throw new UserError(
      "WRONG_PLACEMENT",
      "This place in the LMS takes no activity. Add it as an assignment or a module item.",
    );
  }
  const platform = await platformOfCourse(ctx, member.courseId);
  const items = activity ? [activityLink(ctx.url, platform.product, activity)] : [];
  return {
    returnUrl: ticket.settings.deep_link_return_url,
    jwt: await protocolOf(ctx, platform).deepLinkingResponse(ticket, items),
  };
}
