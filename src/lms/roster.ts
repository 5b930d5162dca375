import { z } from "zod";
import type { LmsProduct } from "../domain/lms.js";
import { LmsError } from "./http.js";
import type { Protocol } from "./ltijs.js";
import { customSchema, idSchema, namesSchema, type Person, personOf, textSchema } from "./person.js";

const CUSTOM = "https://purl.imsglobal.org/spec/lti/claim/custom";
const CANVAS_ID = "https://www.instructure.com/canvas_user_id";
const MAX_PAGES = 10_000;

const membersSchema = z.array(
  namesSchema.extend({
    user_id: idSchema,
    status: z.string().catch("Active"),
    roles: z.array(z.string()),
    lis_person_sourcedid: textSchema,
    message: z.array(z.object({ [CUSTOM]: customSchema, [CANVAS_ID]: idSchema.optional().catch(undefined) })).catch([]),
  }),
);

/** The active members on every page. */
export async function fetchRoster(
  protocol: Protocol,
  product: LmsProduct,
  course: { rosterUrl: string; contextId: string },
): Promise<Person[]> {
  const first = new URL(course.rosterUrl);
  // Only when asked about a link does Canvas add each member's numeric id and sections. The course counts as one.
  if (product === "CANVAS") first.searchParams.set("rlid", course.contextId);

  const people = new Map<string, Person>();
  const visited = new Set<string>();
  for (let url: string | undefined = first.href; url;) {
    if (visited.has(url) || visited.size === MAX_PAGES) throw new LmsError(200, "a roster whose pages never end");
    if (new URL(url).host !== first.host) throw new LmsError(200, "a roster whose next page is on another host");
    visited.add(url);
    const page = await protocol.membersPage(url);
    const members = membersSchema.safeParse(page.members);
    if (!members.success) throw new LmsError(200, "a reply that is no roster");
    for (const { user_id: subject, lis_person_sourcedid: sisId, message, status, ...facts } of members.data) {
      const custom = { canvas_user_id: message[0]?.[CANVAS_ID], ...message[0]?.[CUSTOM] };
      if (status === "Active") people.set(subject, personOf(product, { ...facts, subject, sisId, custom }));
    }
    url = page.next && new URL(page.next, url).href;
  }
  return [...people.values()];
}
