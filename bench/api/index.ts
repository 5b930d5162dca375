import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { freshDatabase } from "../../test/support/database.js";
import { printTable } from "../rasch/report.js";
import { type BuiltServer, serve } from "./built.js";
import { START_UP, timeCommands } from "./commands.js";
import { courseFiles, type Size, type SizeName, SIZES } from "./course-files.js";
import { type Course, storeCourse, timeFeatures } from "./features.js";
import { busy, exam, page, soak } from "./load.js";
import { check, duration, Timings } from "./timing.js";

const PARTS = ["commands", "features", "exam", "page", "busy", "soak"];
const SIZE_NAMES = Object.keys(SIZES) as SizeName[];
const USAGE = `npm run bench -- api [${PARTS.join("] [")}] [${SIZE_NAMES.join("] [")}] [--seed N] [--seconds N] [--minutes N]`;

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      seed: { type: "string", default: "2027" },
      seconds: { type: "string", default: "20" },
      minutes: { type: "string", default: "10" },
    },
  });
  if (positionals.some((word) => ![...PARTS, ...SIZE_NAMES].includes(word))) throw new Error(USAGE);
  const chosen = <Name extends string>(all: Name[]): Name[] =>
    all.some((name) => positionals.includes(name)) ? all.filter((name) => positionals.includes(name)) : all;
  const [parts, sizes] = [chosen(PARTS), chosen(SIZE_NAMES)];
  const filesOf = (size: Size) => courseFiles(size, Number(values.seed));
  const store = ({ admin }: BuiltServer, size: Size, timings = new Timings()): Promise<Course> =>
    storeCourse(admin, size, filesOf(size), timings);

  const database = process.env.TEST_DATABASE_URL ? "a PostgreSQL server" : "the embedded database";
  console.log(
    `${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}, ${database}`,
  );

  if (parts.includes("commands")) {
    const columns = await table("The command line", sizes, (size) => timeCommands(size, filesOf(size)));
    if (sizes[0] === "class")
      check(
        START_UP.every((task) => columns[0].rows.get(task)! < 500),
        "file commands start in under half a second",
      );
  }
  if (parts.includes("exam")) await withServer(({ admin }) => exam(admin));

  const underLoad = async (course: Course, { pid }: BuiltServer): Promise<void> => {
    if (parts.includes("page")) await page(course, Number(values.seconds));
    if (parts.includes("busy")) await busy(course);
    if (parts.includes("soak")) await soak(course, pid, Number(values.minutes));
  };
  const largest = SIZES[sizes.at(-1)!];
  if (parts.includes("features")) {
    await table("The API", sizes, (size) =>
      withServer(async (server) => {
        const timings = new Timings();
        const course = await store(server, size, timings);
        if (size === largest) await underLoad(course, server);
        await timeFeatures(course, server, timings);
        return timings;
      }),
    );
  } else if (["page", "busy", "soak"].some((part) => parts.includes(part))) {
    await withServer(async (server) => underLoad(await store(server, largest), server));
  }
}

async function table(title: string, sizes: SizeName[], time: (size: Size) => Promise<Timings>): Promise<Timings[]> {
  const columns: Timings[] = [];
  for (const name of sizes) columns.push(await time(SIZES[name]));
  const rows = [...columns[0].rows.keys()].map((task) => [
    task,
    ...columns.map(({ rows }) => duration(rows.get(task)!)),
  ]);
  printTable(title, ["", ...sizes], rows);
  return columns;
}

/** On a database of its own, which is dropped afterwards. */
async function withServer<Result>(work: (server: BuiltServer) => Promise<Result>): Promise<Result> {
  const database = await freshDatabase();
  try {
    const server = await serve(database.env);
    return await work(server).finally(server.stop);
  } finally {
    await database.drop();
  }
}
