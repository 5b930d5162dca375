import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { FitTimes } from "./fit-child.js";
import { printTable, seconds } from "./report.js";
import { describeSize, simulateMatrix, type Size, SIZES } from "./sizes.js";

const PEERS = ["TAM", "mirt"];
const PEER_GIGABYTES = 8;

/** A peer that hit the time cap took at least `seconds`; one that failed otherwise tells nothing. */
type PeerRun = { seconds: number; difficulties: number[] } | { seconds: number | null; failure: string };

const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

function ours(size: Size): FitTimes {
  const args = [...process.execArgv, "--single-threaded", here("fit-child.ts"), JSON.stringify(size)];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })) as FitTimes;
}

function runPeer(peer: string, file: string, size: Size, cap: number): PeerRun {
  const limits = `ulimit -v ${PEER_GIGABYTES * 2 ** 20}; ulimit -t ${cap}; exec "$@"`;
  const script = [
    process.env.RSCRIPT ?? "Rscript",
    here("peer.R"),
    peer,
    file,
    String(size.students),
    String(size.questions),
  ];
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const { status, signal, stdout, stderr } = spawnSync("sh", ["-c", limits, "sh", ...script], {
    env,
    encoding: "utf8",
  });
  // Starting R and reading the data count against the cap too, and take under ten seconds.
  if (signal === "SIGKILL" || signal === "SIGXCPU") return { seconds: cap - 10, failure: `over ${cap - 10}` };
  if (/cannot allocate|bad_alloc|memory/i.test(stderr)) return { seconds: null, failure: `over ${PEER_GIGABYTES} GB` };
  if (status !== 0)
    throw new Error(`${peer} did not run. Install R with TAM and mirt, and set RSCRIPT if need be.\n${stderr}`);
  const [time, ...difficulties] = stdout.trim().split("\n").at(-1)!.trim().split(" ").map(Number);
  return { seconds: time, difficulties };
}

/** One signed byte a cell, by student; -1 where the question was not shown. */
function writeForPeers(size: Size, file: string): void {
  const { start, item, score } = simulateMatrix(size);
  const cells = new Int8Array(size.students * size.questions).fill(-1);
  for (let student = 0; student < size.students; student++) {
    for (let entry = start[student]; entry < start[student + 1]; entry++)
      cells[student * size.questions + item[entry]] = score[entry];
  }
  writeFileSync(file, cells);
}

/** Times the marginal fit beside TAM's and mirt's, on the same responses, one after another. */
export function fitSpeed(sizes: Size[], cap: number): void {
  const folder = mkdtempSync(join(tmpdir(), "itemwise-bench-"));
  try {
    const rows = sizes.map((size) => {
      console.error(`Timing ${describeSize(size)}`);
      const own = ours(size);
      const file = join(folder, "scores");
      writeForPeers(size, file);
      const peers = PEERS.map((peer) => runPeer(peer, file, size, cap));
      const fastest = Math.min(...peers.map((peer) => peer.seconds ?? Infinity));
      const ratio = (time: number): string => (Number.isFinite(fastest) ? `${(fastest / time).toFixed(1)}×` : "–");
      const gap = (peer: PeerRun): string =>
        "failure" in peer
          ? "–"
          : Math.max(...peer.difficulties.map((value, item) => Math.abs(value - own.difficulties[item]))).toExponential(
              0,
            );
      return [
        describeSize(size),
        ...peers.map((peer) => ("failure" in peer ? peer.failure : seconds(peer.seconds))),
        ...[own.mml, own.firstCall, own.bayes].map((time) => `${seconds(time)} (${ratio(time)})`),
        peers.map(gap).join(", "),
        seconds(own.abilitiesAndFit),
        own.peakMegabytes.toFixed(0),
      ];
    });
    const header = [
      "Students × questions",
      ...PEERS,
      "MML",
      "MML, first call",
      "Bayes",
      "Largest gap to TAM, mirt",
      "Abilities and item fit",
      "Peak MB",
    ];
    printTable("The fit with standard errors, in CPU seconds on one thread", header, rows);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The sparse design, where nothing is shared between students, at growing numbers of them. */
export function growth(): void {
  const rows = [25_000, 50_000, 100_000, 200_000].map((students) => {
    const size = { ...SIZES.sparse, students };
    const { mml, abilitiesAndFit, peakMegabytes } = ours(size);
    return [describeSize(size), seconds(mml), seconds(abilitiesAndFit), peakMegabytes.toFixed(0)];
  });
  printTable(
    "Growth with the responses, in CPU seconds",
    ["Students × questions", "MML", "Abilities and item fit", "Peak MB"],
    rows,
  );
}
