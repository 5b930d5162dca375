import { Command } from "commander";
import { type ApiOptions, callApi, demoOption } from "./support/api.js";

export const loginCommand = new Command("login")
  .description("print a one-time sign-in link for the admin")
  .addOption(demoOption())
  .action(async (options: ApiOptions) => {
    const { link } = await callApi<{ link: { url: string } }>(options, "mutation { link: signInLinkCreate { url } }");
    console.log(link.url);
  });
