import { Command, Option } from "commander";
import { UserError } from "../domain/errors.js";
import { counted } from "../domain/phrases.js";
import type { PrivacySettings } from "../services/privacy-settings.js";
import { type ApiOptions, callApi, demoOption, listAll } from "./support/api.js";
import { formatTable, printJson } from "./support/terminal.js";

type Options<Own = object> = ApiOptions & { json?: boolean } & Own;

interface Privacy extends PrivacySettings {
  stored: { about: string; description: string }[];
}

interface Entry {
  createdAt: string;
  action: string;
  data: string;
  role: string;
  name: string | null;
  subject: string | null;
  course: { name: string } | null;
}

const SETTINGS = "keepNames suggestMarks retentionDays";

export const privacyCommand = new Command("privacy").description("the privacy settings, and who saw students' data");

function subcommand(name: string, description: string): Command {
  return privacyCommand
    .command(name, { isDefault: name === "show" })
    .description(description)
    .option("--json", "print one JSON document")
    .addOption(demoOption());
}

subcommand("show", "print the settings, and what is stored").action(async (options: Options) => {
  const query = `{ privacy { ${SETTINGS} stored { category about description tables } } }`;
  const { privacy } = await callApi<{ privacy: Privacy }>(options, query);
  if (options.json) return printJson(privacy);
  const stored = formatTable(privacy.stored, [
    { title: "About", cell: ({ about }) => about.toLowerCase() },
    { title: "What is stored", cell: ({ description }) => description },
  ]);
  console.log(`${describe(privacy)}\n\n${stored}`);
});

subcommand("set", "change the settings of all courses")
  .addOption(new Option("--names <state>", "off also removes the stored names").choices(["on", "off"]))
  .addOption(new Option("--suggestions <state>", "whether marks are suggested").choices(["on", "off"]))
  .option("--retention <days>", "erase a student this long after their last activity, or `off`")
  .option("--yes", "confirm a change that deletes data")
  .action(async (options: Options<{ names?: string; suggestions?: string; retention?: string; yes?: boolean }>) => {
    const { names, suggestions, retention } = options;
    if (!names && !suggestions && !retention) {
      throw new UserError("INVALID_INPUT", "Give --names, --suggestions or --retention.");
    }
    if (retention && !/^(off|\d{1,9})$/.test(retention)) {
      throw new UserError("INVALID_INPUT", "Give --retention a number of days, or `off`.");
    }
    const input = {
      keepNames: names ? names === "on" : undefined,
      suggestMarks: suggestions ? suggestions === "on" : undefined,
      retentionDays: retention === "off" ? null : retention ? Number(retention) : undefined,
    };
    if (!options.yes) await requireNoLoss(options, input);
    const { update } = await callApi<{ update: { privacy: PrivacySettings } }>(
      options,
      `mutation ($input: PrivacyUpdateInput!) {
        update: privacyUpdate(input: $input) { privacy { ${SETTINGS} } userErrors { message } } }`,
      { input },
    );
    if (options.json) printJson(update.privacy);
    else console.log(describe(update.privacy));
  });

subcommand("log", "list who viewed, exported or erased students' data, newest first").action(
  async (options: Options) => {
    const selection = "createdAt action data role name subject studentId course { id name }";
    const entries = await listAll<Entry>(options, "accessLog", selection);
    if (options.json) return printJson({ entries });
    console.log(
      formatTable(entries, [
        { title: "When (UTC)", cell: ({ createdAt }) => createdAt.slice(0, 16).replace("T", " ") },
        { title: "Role", cell: ({ role }) => role.toLowerCase() },
        { title: "Who", cell: ({ name, subject }) => name ?? subject ?? "", maxWidth: 40 },
        { title: "Did", cell: ({ action, data }) => `${action} ${data}`.toLowerCase() },
        { title: "Course", cell: ({ course }) => course?.name ?? "", maxWidth: 40 },
      ]),
    );
  },
);

async function requireNoLoss(
  options: ApiOptions,
  { keepNames, retentionDays }: Partial<PrivacySettings>,
): Promise<void> {
  const losses = keepNames === false ? ["removes every stored name"] : [];
  if (typeof retentionDays === "number") {
    const query = "query ($retentionDays: Int!) { count: expiredStudentCount(retentionDays: $retentionDays) }";
    const { count } = await callApi<{ count: number }>(options, query, { retentionDays });
    if (count > 0) losses.push(`erases ${counted(count, "student")} within ten minutes`);
  }
  if (losses.length === 0) return;
  throw new UserError("NOT_CONFIRMED", `This ${losses.join(" and ")}, for good. Add --yes to go ahead.`);
}

function describe({ keepNames, suggestMarks, retentionDays }: PrivacySettings): string {
  return [
    `Names:        ${keepNames ? "on" : "off"}`,
    `Suggestions:  ${suggestMarks ? "on" : "off"}`,
    `Retention:    ${retentionDays === null ? "off" : `${retentionDays} days after a student's last activity`}`,
  ].join("\n");
}
