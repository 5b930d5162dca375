import { cpus, loadavg } from "node:os";
import { Site } from "../../src/entities/index.js";
import { globalId, localId } from "../../src/resolvers/support/ids.js";
import { installPlugin, moodle, runTask } from "../../test/moodle/plugin-site.js";
import { setting } from "../../test/moodle/setting.js";
import { startTestServer } from "../../test/support/server.js";

/** Times the plugin's task in a disposable Moodle, from PHP's start to its exit. Arguments: students, questions. */
export async function run([students = "300", questions = "30"]: string[]): Promise<void> {
  await installPlugin();
  const { courseId, quizId, userId } = await moodle("large_course", Number(students), Number(questions));
  const server = await startTestServer();
  try {
    const registration = { product: "MOODLE", url: setting("MOODLE_URL", "that Moodle's address"), clientId: "bench" };
    const { platform } = await server.admin.mutate("platformCreate", registration, "platform { id }");
    const [site] = await server.app.db.insert(Site, [
      { platformId: localId("Platform", platform.id), guid: "bench", name: "Bench" },
    ]);
    const { secret } = await server.admin.mutate(
      "tokenCreate",
      { name: "Bench", siteId: globalId("Site", site.id) },
      "secret",
    );
    await moodle("configure", server.app.url, secret);
    await moodle("opt_in", courseId);

    const time = async (run: string): Promise<object> => {
      const { did, seconds, output } = await runTask();
      if (!did) throw new Error(output);
      const [{ stored }] = await server.app.db.query<{ stored: number }>(
        "SELECT count(*)::int AS stored FROM response",
      );
      return { run, seconds: Number(seconds.toFixed(1)), ...did, "responses stored": stored };
    };
    const rows = [await time("first"), await time("nothing new")];
    await moodle("take", quizId, userId, "");
    console.table([...rows, await time("one new attempt")]);
    console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  } finally {
    await server.stop();
  }
}
