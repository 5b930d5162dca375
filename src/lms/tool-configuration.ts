import type { LmsProduct } from "../domain/lms.js";
import { SCOPES } from "./ltijs.js";

const NAME = "Itemwise";
const DESCRIPTION = "Shows how hard each question is and which are broken, and runs graded activities.";
const CANVAS = "https://canvas.instructure.com/lti";
export const TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration";

/** What we ask each launch to carry. None of it is needed for a launch to work. */
const CUSTOM_PARAMETERS: Record<LmsProduct, Record<string, string>> = {
  MOODLE: { context_history: "$Context.id.history", group_ids: "$Moodle.Person.userGroupIds" },
  CANVAS: {
    context_history: "$Context.id.history",
    canvas_user_id: "$Canvas.user.id",
    canvas_course_id: "$Canvas.course.id",
    section_ids: "$Canvas.course.sectionIds",
    section_names: "$com.instructure.User.sectionNames",
  },
  OTHER: { context_history: "$Context.id.history" },
};

const CANVAS_PLACEMENTS = [
  { placement: "course_navigation", type: "LtiResourceLinkRequest", visibility: "admins" },
  { placement: "assignment_selection", type: "LtiDeepLinkingRequest" },
  { placement: "link_selection", type: "LtiDeepLinkingRequest" },
];

export interface ToolUrls {
  loginUrl: string;
  launchUrl: string;
  jwksUrl: string;
  canvasJsonUrl: string;
}

export function toolUrls(url: string): ToolUrls {
  return {
    loginUrl: `${url}/lti/login`,
    launchUrl: `${url}/lti/launch`,
    jwksUrl: `${url}/lti/jwks`,
    canvasJsonUrl: `${url}/lti/canvas.json`,
  };
}

/** The body of a Dynamic Registration request. */
export function registrationRequest(url: string, product: LmsProduct, personalData: boolean): object {
  const { loginUrl, launchUrl, jwksUrl } = toolUrls(url);
  const message = { target_link_uri: launchUrl, label: NAME };
  const messages =
    product === "CANVAS"
      ? CANVAS_PLACEMENTS.map(({ placement, type, visibility }) => ({
          ...message,
          type,
          placements: [placement],
          ...(visibility && { [`${CANVAS}/visibility`]: visibility }),
        }))
      : ["LtiResourceLinkRequest", "LtiDeepLinkingRequest"].map((type) => ({ ...message, type }));
  return {
    application_type: "web",
    grant_types: ["client_credentials", "implicit"],
    response_types: ["id_token"],
    client_name: NAME,
    initiate_login_uri: loginUrl,
    redirect_uris: [launchUrl],
    jwks_uri: jwksUrl,
    token_endpoint_auth_method: "private_key_jwt",
    scope: Object.values(SCOPES).join(" "),
    [TOOL_CONFIGURATION]: {
      domain: new URL(url).host,
      description: DESCRIPTION,
      target_link_uri: launchUrl,
      custom_parameters: CUSTOM_PARAMETERS[product],
      claims: ["iss", "sub", ...(personalData ? ["name", "given_name", "family_name", "email"] : [])],
      messages,
      ...(product === "CANVAS" && { [`${CANVAS}/privacy_level`]: personalData ? "public" : "anonymous" }),
    },
  };
}

/** The JSON of a Canvas developer key. */
export function canvasConfiguration(url: string, personalData: boolean): object {
  const { loginUrl, launchUrl, jwksUrl } = toolUrls(url);
  return {
    title: NAME,
    description: DESCRIPTION,
    oidc_initiation_url: loginUrl,
    target_link_uri: launchUrl,
    public_jwk_url: jwksUrl,
    scopes: Object.values(SCOPES),
    custom_fields: CUSTOM_PARAMETERS.CANVAS,
    extensions: [
      {
        platform: "canvas.instructure.com",
        domain: new URL(url).host,
        tool_id: "itemwise",
        privacy_level: personalData ? "public" : "anonymous",
        settings: {
          text: NAME,
          selection_width: 1000,
          selection_height: 720,
          placements: CANVAS_PLACEMENTS.map(({ type, ...placement }) => ({
            ...placement,
            message_type: type,
            target_link_uri: launchUrl,
            text: NAME,
            enabled: true,
          })),
        },
      },
    ],
  };
}

/** An activity as the content item of a Deep Linking response. */
export function activityLink(
  url: string,
  product: LmsProduct,
  { key, name, maxScore }: { key: string; name: string; maxScore: number },
): object {
  // Moodle's form takes only a whole number up to 100. Scores are rescaled to the column's maximum anyway.
  const fits = product !== "MOODLE" || (Number.isInteger(maxScore) && maxScore <= 100);
  return {
    type: "ltiResourceLink",
    title: name,
    // Given an address, Moodle would look for the tool by its domain in place of keeping this one.
    ...(product !== "MOODLE" && { url: toolUrls(url).launchUrl }),
    custom: { activity: key },
    lineItem: { label: name, scoreMaximum: fits ? maxScore : 100, resourceId: key },
  };
}
