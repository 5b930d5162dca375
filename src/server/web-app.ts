import { fileURLToPath } from "node:url";

export const WEB_APP = fileURLToPath(new URL("../../dist/web", import.meta.url));
