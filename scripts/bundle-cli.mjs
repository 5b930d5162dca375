// Joins the compiled modules that the commands use into a few files in dist/cli. Node takes about a millisecond to load
// each module, and `analyze` uses two hundred.
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const DIST = fileURLToPath(new URL("../dist", import.meta.url));
const CLI = join(DIST, "cli");
/** The server stays as it was compiled, since its tables are named after classes. Errors must be one class to both. */
const LEFT_APART = /^\.\.\/(server|services|db|entities|resolvers|jobs|lti|lms|domain\/errors\.js)/;

const fromCli = (path) =>
  relative(CLI, path)
    .replaceAll(sep, "/")
    .replace(/^(?!\.)/, "./");

for (const name of readdirSync(CLI)) if (name.startsWith("chunk-")) rmSync(join(CLI, name));
await build({
  input: join(CLI, "main.js"),
  platform: "node",
  makeAbsoluteExternalsRelative: false,
  plugins: [
    {
      name: "in-place",
      resolveId(specifier, importer) {
        if (!importer) return null;
        const id = specifier.startsWith(".") ? fromCli(resolve(dirname(importer), specifier)) : specifier;
        return !id.startsWith(".") || LEFT_APART.test(id) ? { id, external: true } : null;
      },
      // Models and threads' scripts are found from where a module was.
      transform: (code, path) =>
        code.replaceAll("import.meta.url", `new URL(${JSON.stringify(fromCli(path))}, import.meta.url).href`),
    },
  ],
  output: { dir: CLI, chunkFileNames: "chunk-[name]-[hash].js", keepNames: true },
});
rmSync(join(CLI, "main.js.map"), { force: true });
// `npm link` sets this only once, and a clean build would lose it.
chmodSync(join(CLI, "main.js"), 0o755);
