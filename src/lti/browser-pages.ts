/** The pages that tie a launch to the browser in which its login began, where a cookie cannot. */
import { hiddenFields, markup, type Page } from "./page.js";

/** The LMS's postMessage storage. */
export interface Storage {
  /** The name of a frame in the LMS's page, or `_parent`. */
  target: string | undefined;
  origin: string;
  key: string;
}

const OPENING = markup`<p id="waiting" role="status">Opening Itemwise…</p><noscript>Itemwise needs JavaScript.</noscript>`;

/** Resolves to null where no reply comes, as in Canvas's mobile apps. */
const ASK_STORAGE = `
function askStorage(subject, fields) {
  const { target, origin, key } = data.storage;
  const message_id = Math.random().toString(36);
  return new Promise((resolve) => {
    if (!target) return resolve(null);
    setTimeout(resolve, 3000, null);
    addEventListener("message", ({ origin: sender, data: reply }) => {
      if (sender !== origin || reply?.message_id !== message_id || reply.subject !== subject + ".response") return;
      resolve(reply.error ? null : reply);
    });
    try {
      const lms = parent === window ? opener : parent;
      (target === "_parent" ? lms : lms.frames[target]).postMessage({ subject, message_id, key, ...fields }, origin);
    } catch {
      resolve(null);
    }
  });
}`;

/** The choice is made before the LMS is asked, since Moodle answers each login only once. */
export function loginPage(login: {
  authenticationUrl: string;
  loginUrl: string;
  proof: string;
  storage: Storage;
  request: Record<string, string | undefined>;
}): Page {
  const { authenticationUrl, proof, storage } = login;
  return {
    title: "Itemwise",
    body: markup`${OPENING}
<form hidden method="post" action="${login.loginUrl}" target="_blank" rel="opener">
<h1>Open Itemwise in a new window</h1>
<p>Your browser does not let Itemwise sign you in inside this page.</p>
${hiddenFields(login.request)}<button>Open in a new window</button>
</form>`,
    data: { authenticationUrl, proof, storage },
    script: `${ASK_STORAGE}
if (document.cookie.includes(data.proof) || (await askStorage("lti.put_data", { value: data.proof }))) {
  location.replace(data.authenticationUrl);
} else {
  document.querySelector("#waiting").hidden = true;
  document.forms[0].hidden = false;
}`,
  };
}

/** Fetches the proof from the LMS's storage, and posts the launch again with it. */
export function proofPage(launchUrl: string, launch: { id_token: string; state: string }, storage: Storage): Page {
  return {
    title: "Itemwise",
    body: markup`${OPENING}<form method="post" action="${launchUrl}">${hiddenFields({ ...launch, proof: "" })}</form>`,
    data: { storage },
    script: `${ASK_STORAGE}
const [form] = document.forms;
form.proof.value = (await askStorage("lti.get_data"))?.value ?? "";
form.submit();`,
  };
}

/** The LMS awaits a Deep Linking reply in its own frame, so a new window hands the session back to that frame. */
export function handBackPage(url: string): Page {
  return {
    title: "Itemwise",
    body: OPENING,
    data: { url },
    script: `
try {
  if (opener.origin !== origin) throw new Error("Not our frame");
  opener.location.replace(data.url);
  close();
} catch {
  location.replace(data.url);
}`,
  };
}
