import { folderWith, openArchive } from "../archive/archive.js";
import type { Reader } from "../reader.js";

export const moodleBackupReader: Reader = {
  format: "Moodle backup",
  recognises: async (file) => folderWith(await openArchive(file), "moodle_backup.xml") !== null,
  async read(file) {
    const { readBackup } = await import("./read.js");
    return readBackup(file.name, folderWith(await openArchive(file), "moodle_backup.xml")!);
  },
};
