import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";

const SOURCE = fileURLToPath(new URL("../../plugins/moodle", import.meta.url));

export const moodlePluginCommand = new Command("moodle-plugin")
  .description("write the Moodle plugin as a zip, for Moodle's Install plugins page")
  .argument("[file]", "where to write it", "qbank_itemwise.zip")
  .action(async (file: string) => {
    const { zipSync } = await import("fflate");
    const files: Record<string, Uint8Array> = {};
    for (const entry of await readdir(SOURCE, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      // Moodle wants one folder, with the plugin's name.
      if (entry.isFile()) files[`itemwise/${relative(SOURCE, path).replaceAll(sep, "/")}`] = await readFile(path);
    }
    await writeFile(file, zipSync(files));
    console.error(`Wrote ${file}. In Moodle, upload it under Site administration, Plugins, Install plugins.`);
  });
