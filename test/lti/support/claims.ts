/** Launch messages in the shape that Moodle 4.5 sends, and in the shape that Canvas documents. */
export const LTI = "https://purl.imsglobal.org/spec/lti/claim";
export const DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim";
export const AGS = "https://purl.imsglobal.org/spec/lti-ags";
const LIS = "http://purl.imsglobal.org/vocab/lis/v2";

export const ROLE = {
  instructor: `${LIS}/membership#Instructor`,
  assistant: `${LIS}/membership/Instructor#TeachingAssistant`,
  designer: `${LIS}/membership#ContentDeveloper`,
  learner: `${LIS}/membership#Learner`,
  mentor: `${LIS}/membership#Mentor`,
  institutionInstructor: `${LIS}/institution/person#Instructor`,
  institutionAdmin: `${LIS}/institution/person#Administrator`,
  testUser: "http://purl.imsglobal.org/vocab/lti/system/person#TestUser",
};

export type Product = "MOODLE" | "CANVAS";
export type Claims = Record<string, unknown>;

export interface User {
  /** The LMS's numeric id. */
  id: string;
  roles: string[];
  name?: string;
  email?: string;
  sisId?: string;
  sections?: string[];
}

export interface Link {
  id: string;
  custom: Record<string, string>;
  /** The maximum of its gradebook column; null where it has none. */
  maximum: number | null;
}

export interface Visit {
  user: User;
  course: string;
  link?: Link;
  deepLinking?: boolean;
  history?: string[];
  school?: string;
  /** The `target_link_uri` of the login. */
  target?: string;
  deploymentId?: string;
  /** Replaces claims; `undefined` removes one. */
  claims?: Claims;
}

export const teacher: User = {
  id: "3",
  roles: [ROLE.instructor],
  name: "Test Teacher",
  email: "teacher@example.invalid",
};

export function student(number: number, more: Partial<User> = {}): User {
  const name = `Student ${String(number).padStart(3, "0")}`;
  return { id: String(100 + number), roles: [ROLE.learner], name, email: `s${number}@example.invalid`, ...more };
}

export function subjectOf(product: Product, user: User) {
  return product === "MOODLE" ? user.id : `5f1c0a52-lti-${user.id}`;
}

export function lineItemUrl(product: Product, url: string, link: Link) {
  return product === "MOODLE" ? `${url}/lineitems/${link.id}/lineitem?type_id=1` : `${url}/lineitems/${link.id}`;
}

/** Fills the variables that the tool registered. One that this LMS does not know stays as its name. */
export function substitute(product: Product, url: string, custom: Record<string, string>, visit: Visit) {
  const { user, course, history = [] } = visit;
  const values: Record<string, string | undefined> =
    product === "MOODLE"
      ? { "$Moodle.Person.userGroupIds": (user.sections ?? []).join() }
      : {
          "$Canvas.user.id": user.id,
          "$Canvas.course.id": `9${course.length}`,
          "$Canvas.api.baseUrl": url,
          "$com.instructure.User.sectionNames": user.sections && JSON.stringify(user.sections),
        };
  values["$Context.id.history"] = history.join();
  return Object.fromEntries(Object.entries(custom).map(([name, value]) => [name, values[value] ?? value]));
}

interface Sender {
  product: Product;
  url: string;
  issuer: string;
  clientId: string;
  launchUrl: string;
  custom: Record<string, string>;
}

export function launchClaims(
  { product, url, issuer, clientId, launchUrl, custom }: Sender,
  visit: Visit,
  nonce: string,
): Claims {
  const { user, course, link, deepLinking, school = "main", deploymentId = "1" } = visit;
  const moodle = product === "MOODLE";
  const now = Math.floor(Date.now() / 1000);
  const message = deepLinking
    ? {
        [`${LTI}/message_type`]: "LtiDeepLinkingRequest",
        [`${DEEP_LINKING}/deep_linking_settings`]: {
          accept_types: ["ltiResourceLink"],
          accept_presentation_document_targets: ["iframe", "window"],
          accept_multiple: moodle,
          deep_link_return_url: `${url}/return?${moodle ? "course=2&sesskey=not-for-logs" : "data=signed.by.canvas"}`,
          ...(!moodle && { data: "opaque" }),
        },
      }
    : {
        [`${LTI}/message_type`]: "LtiResourceLinkRequest",
        [`${LTI}/resource_link`]: { id: link?.id ?? course, title: "" },
      };
  return {
    iss: issuer,
    aud: clientId,
    ...(!moodle && { azp: clientId, locale: "en" }),
    sub: subjectOf(product, user),
    iat: now,
    exp: now + (moodle ? 60 : 3600),
    nonce,
    name: user.name,
    email: user.email,
    ...message,
    [`${LTI}/version`]: "1.3.0",
    [`${LTI}/deployment_id`]: deploymentId,
    [`${LTI}/target_link_uri`]: launchUrl,
    [`${LTI}/roles`]: user.roles,
    [`${LTI}/lis`]: { person_sourcedid: user.sisId ?? (moodle ? "" : null) },
    [`${LTI}/context`]: {
      id: course,
      label: course,
      title: `Course ${course}`,
      type: [moodle ? "CourseSection" : `${LIS}/course#CourseOffering`],
    },
    [`${LTI}/tool_platform`]: { guid: school, name: `School ${school}`, product_family_code: product.toLowerCase() },
    [`${LTI}/launch_presentation`]: {
      locale: "en",
      document_target: "iframe",
      return_url: `${url}/course?sesskey=not-for-logs`,
    },
    [`${LTI}/custom`]: { ...substitute(product, url, custom, visit), ...link?.custom },
    [`${AGS}/claim/endpoint`]: {
      scope: ["lineitem.readonly", "result.readonly", "score"].map((scope) => `${AGS}/scope/${scope}`),
      lineitems: `${url}/lineitems`,
      ...(link?.maximum && { lineitem: lineItemUrl(product, url, link) }),
    },
    // Moodle offers no roster with a Deep Linking request.
    ...(!(moodle && deepLinking) && {
      "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": {
        context_memberships_url: `${url}/members/${course}`,
        service_versions: ["2.0"],
      },
    }),
    ...visit.claims,
  };
}
