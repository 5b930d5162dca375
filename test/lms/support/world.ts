import { LTI, teacher } from "../../lti/support/claims.js";
import { launch, registeredLms } from "../../lti/support/launch.js";
import { type Client, startTestServer } from "../../support/server.js";
import { KEY, TestCanvas } from "./canvas.js";

/** Itemwise, and a Canvas that has launched it and whose API key it has. */
export async function startWorld() {
  const server = await startTestServer();
  const around = await canvasAround(server);
  const stop = async () => {
    await server.stop();
    await around.stop();
  };
  return { ...around, server, stop };
}

export async function canvasAround(server: { admin: Client }) {
  const [lms, canvas] = [await registeredLms(server, "CANVAS"), await TestCanvas.start()];
  const claims = { [`${LTI}/launch_presentation`]: { return_url: `${canvas.url}/course` } };
  const enter = (course: string, user = teacher) => launch(lms, { user, course, claims });
  await enter("first");
  const { platforms } = await server.admin.query("{ platforms { nodes { sites { nodes { id } } } } }");
  const siteId: string = platforms.nodes[0].sites.nodes[0].id;
  await server.admin.mutate("canvasKeySet", { siteId, url: canvas.url, ...KEY });
  return { lms, claims, canvas, siteId, enter, stop: () => Promise.all([lms.stop(), canvas.stop()]) };
}
export type World = Awaited<ReturnType<typeof startWorld>>;
