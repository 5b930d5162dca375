import type { RequestHandler } from "express";
import { UserError } from "../domain/errors.js";
import type { LmsProduct } from "../domain/lms.js";
import type { App } from "../services/context.js";
import { loginAncestors, registerByLink } from "../services/platforms/platforms.js";
import { type Markup, markup, sendPage } from "./page.js";

const STEPS_LEFT: Record<LmsProduct, Markup[]> = {
  MOODLE: [
    markup`On the <b>Itemwise</b> card under <b>Manage tools</b>, click <b>Activate</b>.`,
    markup`Click that card's gear. Set <b>Tool configuration usage</b> to <b>Show in activity chooser and as a preconfigured tool</b>, and save.`,
    markup`In a course, choose <b>Add an activity or resource</b>, then <b>Itemwise</b>, then <b>Select content</b>.`,
  ],
  CANVAS: [
    markup`Review the settings that Canvas shows next, and confirm them. Keep every permission.`,
    markup`Under <b>Developer Keys</b>, switch the Itemwise key <b>On</b>, and copy its client id.`,
    markup`Under <b>Settings</b>, <b>Apps</b>, <b>View App Configurations</b>, click <b>+ App</b>, choose <b>By Client ID</b>, and install it for the account.`,
    markup`Open a course. <b>Itemwise</b> is in its navigation, and among the external tools for assignments and modules.`,
  ],
  OTHER: [markup`Activate the tool in the LMS, and make it available to courses.`],
};

export function registrationRoute(app: App): RequestHandler<{ code?: string }> {
  return async (request, response) => {
    const { openid_configuration: configurationUrl, registration_token: token } = request.query;
    const { code } = request.params;
    if (!code) {
      throw new UserError(
        "LINK_NEEDED",
        "Registration needs a one-time link. Run `itemwise platform link`, or make one on the Platforms page.",
      );
    }
    if (typeof configurationUrl !== "string") {
      throw new UserError(
        "NOT_FROM_AN_LMS",
        "Paste this link into your LMS, rather than opening it. In Moodle: Site administration, Plugins, External " +
          "tool, Manage tools. In Canvas: Admin, Developer Keys, + Developer Key, + LTI Registration.",
      );
    }
    const platform = await registerByLink(app, code, {
      configurationUrl,
      token: typeof token === "string" ? token : null,
    });
    app.log.info({ issuer: platform.issuer, clientId: platform.clientId }, "A platform was registered");
    sendPage(response, 200, {
      title: "Itemwise is registered",
      framedBy: loginAncestors(platform),
      body: markup`<h1>Itemwise is registered with ${platform.name}</h1>
<p>This is what is left to do, once you close this page:</p>
<ol>${STEPS_LEFT[platform.product].map((step) => markup`<li>${step}</li>`)}</ol>
<button>Close and continue</button>`,
      script: `document.querySelector("button").onclick = () => (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");`,
    });
  };
}
