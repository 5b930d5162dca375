import { Command } from "commander";
import { ROLES } from "../domain/access.js";
import { UserError } from "../domain/errors.js";
import { type ApiOptions, callApi, demoOption, listAll } from "./support/api.js";
import { choiceOption } from "./support/input-files.js";
import { formatTable, printJson } from "./support/terminal.js";

interface CreateOptions extends ApiOptions {
  name: string;
  course?: string;
  site?: string;
  admin?: boolean;
  role: string;
  readOnly?: boolean;
  aggregatesOnly?: boolean;
  days?: string;
  json?: boolean;
}

interface Token {
  id: string;
  name: string;
  admin: boolean;
  course: { name: string } | null;
  role: string | null;
  readOnly: boolean;
  aggregatesOnly: boolean;
  expiresAt: string | null;
}

const TOKEN = "id name admin course { name } role readOnly aggregatesOnly expiresAt";

export const tokenCommand = new Command("token").description("create, list, renew and revoke API tokens");

tokenCommand
  .command("create")
  .description("print a new token, for one course, one site or the admin")
  .option("--course <course>", "the course's name or id")
  .addOption(choiceOption("--role <role>", "its role in that course", ROLES))
  .option("--site <id>", "the site whose connector it is for")
  .option("--admin", "reach every course")
  .option("--name <name>", "what it is for", "API token")
  .option("--read-only", "change nothing")
  .option("--aggregates-only", "see no single student's data")
  .option("--days <days>", "expire after this many days")
  .option("--json", "print one JSON document")
  .addOption(demoOption())
  .action(async (options: CreateOptions) => {
    const { name, course, site, admin, role, readOnly, aggregatesOnly, days } = options;
    if (!course && !site && !admin) {
      throw new UserError("INVALID_INPUT", "Say whom the token is for: --course <name or id>, --site <id> or --admin.");
    }
    if (days !== undefined && !/^\d{1,4}$/.test(days))
      throw new UserError("INVALID_INPUT", "Give --days a whole number.");
    const holder = {
      courseId: course && (await findCourse(options, course)),
      siteId: site,
      admin,
      role: role.toUpperCase(),
    };
    await issue(options, "tokenCreate", "TokenCreateInput", {
      ...holder,
      name,
      readOnly,
      aggregatesOnly,
      expiresInDays: days && Number(days),
    });
  });

tokenCommand
  .command("list")
  .description("list the tokens, without their secrets")
  .option("--json", "print one JSON document")
  .addOption(demoOption())
  .action(async (options: ApiOptions & { json?: boolean }) => {
    const tokens = await listAll<Token>(options, "tokens", TOKEN);
    if (options.json) return printJson({ tokens });
    console.log(
      formatTable(tokens, [
        { title: "Id", cell: ({ id }) => id },
        { title: "Name", cell: ({ name }) => name, maxWidth: 30 },
        {
          title: "Reaches",
          cell: ({ admin, course, role }) =>
            course ? `${course.name}, as ${role?.toLowerCase()}` : admin ? "everything" : "a site",
        },
        {
          title: "Limits",
          cell: (token) =>
            [token.readOnly && "read-only", token.aggregatesOnly && "aggregates only"].filter(Boolean).join(", "),
        },
        { title: "Expires", cell: ({ expiresAt }) => expiresAt?.slice(0, 10) ?? "never" },
      ]),
    );
  });

tokenCommand
  .command("renew <id>")
  .description("print a new secret for a token; the old one stops working")
  .option("--json", "print one JSON document")
  .addOption(demoOption())
  .action((id: string, options: ApiOptions) => issue(options, "tokenRenew", "TokenIdInput", { id }));

tokenCommand
  .command("revoke <id>")
  .description("stop a token from working")
  .addOption(demoOption())
  .action(async (id: string, options: ApiOptions) => {
    await callApi(options, "mutation ($id: ID) { tokenRevoke(input: { id: $id }) { userErrors { message } } }", { id });
    console.error("The token is revoked.");
  });

async function issue(
  options: ApiOptions & { json?: boolean },
  mutation: string,
  inputType: string,
  input: object,
): Promise<void> {
  const { issued } = await callApi<{ issued: { secret: string; token: Token } }>(
    options,
    `mutation ($input: ${inputType}!) { issued: ${mutation}(input: $input) { secret token { ${TOKEN} } userErrors { message } } }`,
    { input },
  );
  if (options.json) printJson({ ...issued.token, secret: issued.secret });
  else console.log(issued.secret);
}

async function findCourse(options: ApiOptions, nameOrId: string): Promise<string> {
  const courses = await listAll<{ id: string; name: string }>(options, "courses", "id name");
  const matches = courses.filter(({ id, name }) => id === nameOrId || name.toLowerCase() === nameOrId.toLowerCase());
  if (matches.length === 1) return matches[0].id;
  const known = (matches.length > 0 ? matches : courses).slice(0, 20).map(({ id, name }) => `${name} (${id})`);
  const problem = `${matches.length > 0 ? "Several courses have" : "No course has"} that name or id.`;
  throw new UserError("NOT_FOUND", known.length > 0 ? `${problem} Choose from: ${known.join(", ")}.` : problem);
}
