import { text } from "node:stream/consumers";
import { Command } from "commander";
import { type ApiOptions, callApi, demoOption } from "./support/api.js";

export const canvasKeyCommand = new Command("canvas-key")
  .description(
    "let a school's instructors connect their Canvas quizzes; reads the API key's secret from standard input",
  )
  .argument("<site>", "the site's id, from `itemwise platform list`")
  .requiredOption("--url <url>", "the school's Canvas")
  .requiredOption("--client-id <id>", "the API key's id")
  .addOption(demoOption())
  .action(async (siteId: string, options: ApiOptions & { url: string; clientId: string }) => {
    // As an argument, the secret would stay in the shell's history.
    if (process.stdin.isTTY) console.error("Paste the key's secret, then press Enter and Ctrl-D.");
    const { url, clientId, ...api } = options;
    const input = { siteId, url, clientId, clientSecret: await text(process.stdin) };
    const { key } = await callApi<{ key: { redirectUri: string; scopes: string[] } }>(
      api,
      "mutation ($input: CanvasKeySetInput!) { key: canvasKeySet(input: $input) { redirectUri scopes userErrors { message } } }",
      { input },
    );
    console.log(`The key is stored. In Canvas, its redirect URI must be ${key.redirectUri}`);
    console.log(`If it enforces scopes, tick "Allow Include Parameters" and allow:\n  ${key.scopes.join("\n  ")}`);
  });
