import { Command, Option } from "commander";
import { UserError } from "../domain/errors.js";
import { LMS_PRODUCTS } from "../domain/lms.js";
import { type ApiOptions, callApi, demoOption, listAll } from "./support/api.js";
import { formatTable, printable, printJson } from "./support/terminal.js";

interface Platform {
  id: string;
  name: string;
  product: string;
  issuer: string;
  clientId: string;
  enabled: boolean;
  deploymentIds: string[];
  pendingDeploymentIds: string[];
  sites: { nodes: { id: string; name: string; courseCount: number }[] };
}

type Options<Own = object> = ApiOptions & { json?: boolean } & Own;

const PLATFORM = `id name product issuer clientId enabled deploymentIds pendingDeploymentIds
  sites { nodes { id name courseCount } }`;

export const platformCommand = new Command("platform").description(
  "register and manage the LMSs that may launch Itemwise",
);

function subcommand(usage: string, description: string): Command {
  return platformCommand.command(usage).description(description).addOption(demoOption());
}

subcommand("link", "print a one-time link that registers Moodle or Canvas")
  .option("--anonymous", "ask the LMS for no names or emails")
  .option("--url <address>", "the only LMS that may use the link; needed for one that has no public address")
  .option("--json", "print one JSON document")
  .action(async (options: Options<{ anonymous?: boolean; url?: string }>) => {
    const input = { personalData: !options.anonymous, url: options.url };
    const { url, expiresAt } = await mutate<Record<string, string>>(
      options,
      "registrationLinkCreate",
      input,
      "url expiresAt",
    );
    if (options.json) return printJson({ url, expiresAt });
    console.log(url);
    console.error(
      "Paste this link into your LMS. It works once, within a week.\n" +
        "  Moodle: Site administration > Plugins > External tool > Manage tools > Add LTI Advantage\n" +
        "  Canvas: Admin > Developer Keys > + Developer Key > + LTI Registration",
    );
    if (!url.startsWith("https:"))
      console.error("Beyond a trial on this machine, set ITEMWISE_URL to a public https address first.");
  });

subcommand("urls", "print the addresses that an LMS asks for when Itemwise is registered by hand")
  .option("--json", "print one JSON document")
  .action(async (options: Options) => {
    const query = "{ tool: ltiTool { loginUrl launchUrl jwksUrl canvasJsonUrl } }";
    const { tool } = await callApi<{ tool: Record<string, string> }>(options, query);
    if (options.json) return printJson(tool);
    console.log(
      `Login:        ${tool.loginUrl}\nLaunch:       ${tool.launchUrl}\n` +
        `Public keys:  ${tool.jwksUrl}\nCanvas JSON:  ${tool.canvasJsonUrl}`,
    );
  });

subcommand("add", "register an LMS by hand")
  .addOption(
    new Option("--lms <lms>", "which LMS it is")
      .choices(LMS_PRODUCTS.map((name) => name.toLowerCase()))
      .makeOptionMandatory(),
  )
  .requiredOption("--client-id <id>", "the id that the LMS gave Itemwise")
  .option("--url <url>", "the address of a Moodle, or of a self-hosted Canvas")
  .option("--deployment <ids...>", "the installs that may launch (default: the first that does)")
  .option("--name <name>", "what to call it")
  .option("--issuer <url>", "its issuer, if not the usual one")
  .option("--authorization-url <url>", "its authorization endpoint, if not the usual one")
  .option("--token-url <url>", "its token endpoint, if not the usual one")
  .option("--jwks-url <url>", "its key set, if not the usual one")
  .option("--json", "print one JSON document")
  .action(async ({ lms, deployment, demo, json, ...fields }: Options<{ lms: string; deployment?: string[] }>) => {
    const input = { ...fields, product: lms.toUpperCase(), deploymentIds: deployment };
    const { platform } = await mutate<{ platform: Platform }>(
      { demo },
      "platformCreate",
      input,
      `platform { ${PLATFORM} }`,
    );
    if (json) printJson(platform);
    else printPlatforms([platform]);
  });

subcommand("list", "list the platforms and their schools")
  .option("--json", "print one JSON document")
  .action(async (options: Options) => {
    const platforms = await listAll<Platform>(options, "platforms", PLATFORM);
    if (options.json) printJson({ platforms });
    else if (platforms.length > 0) printPlatforms(platforms);
    else console.error("No LMS is registered. `itemwise platform link` prints a link that registers one.");
  });

for (const [name, enabled, description] of [
  ["disable", false, "refuse a platform's launches, end its sessions and send it no grades"],
  ["enable", true, "let a platform launch again"],
] as const) {
  subcommand(`${name} <platform>`, description).action(async (which: string, options: Options) => {
    await mutate(options, "platformUpdate", { id: (await findPlatform(options, which)).id, enabled });
    console.error(`The platform is ${name}d.`);
  });
}

subcommand("allow <platform> <deployment>", "let another install of the tool launch").action(
  async (which: string, deployment: string, options: Options) => {
    const { id, deploymentIds } = await findPlatform(options, which);
    await mutate(options, "platformUpdate", { id, deploymentIds: [...deploymentIds, deployment] });
    console.error("The deployment is allowed.");
  },
);

subcommand("remove <platform>", "remove a platform; its courses stay, for the admin alone")
  .option("--confirm", "even though no launch will reach its courses again")
  .action(async (which: string, options: Options<{ confirm?: boolean }>) => {
    const { id } = await findPlatform(options, which);
    await mutate(options, "platformDelete", { id, withCourses: options.confirm ?? false });
    console.error("The platform is removed.");
  });

subcommand("rotate-key", "replace the key with which Itemwise signs")
  .option("--revoke", "withdraw the old keys at once, rather than after a week")
  .action(async (options: Options<{ revoke?: boolean }>) => {
    const { keyId } = await mutate<{ keyId: string }>(
      options,
      "toolKeyRotate",
      { revoke: options.revoke ?? false },
      "keyId",
    );
    console.log(keyId);
  });

async function mutate<Payload>(options: ApiOptions, mutation: string, input: object, selection = ""): Promise<Payload> {
  const type = `${mutation[0].toUpperCase()}${mutation.slice(1)}Input`;
  const query = `mutation ($input: ${type}!) { payload: ${mutation}(input: $input) { ${selection} userErrors { message } } }`;
  return (await callApi<{ payload: Payload }>(options, query, { input })).payload;
}

async function findPlatform(options: ApiOptions, which: string): Promise<Platform> {
  const platforms = await listAll<Platform>(options, "platforms", PLATFORM);
  const matches = platforms.filter(({ id, name, clientId }) => [id, name, clientId].includes(which));
  if (matches.length === 1) return matches[0];
  const problem = matches.length > 0 ? "Several platforms have" : "No platform has";
  throw new UserError("NOT_FOUND", `${problem} that name, id or client id. See \`itemwise platform list\`.`);
}

function printPlatforms(platforms: Platform[]): void {
  console.log(
    formatTable(platforms, [
      { title: "Id", cell: ({ id }) => id },
      { title: "Name", cell: ({ name }) => name, maxWidth: 30 },
      { title: "Issuer", cell: ({ issuer }) => issuer },
      { title: "Client id", cell: ({ clientId }) => clientId },
      { title: "State", cell: ({ enabled }) => (enabled ? "enabled" : "disabled") },
      { title: "Sites", cell: ({ sites }) => sites.nodes.map(({ id, name }) => `${name} (${id})`).join(", ") },
    ]),
  );
  for (const { id, name, pendingDeploymentIds } of platforms) {
    for (const deployment of pendingDeploymentIds) {
      console.log(
        printable(
          `${name} refused deployment ${deployment}. \`itemwise platform allow ${id} <deployment>\` allows it.`,
        ),
      );
    }
  }
}
