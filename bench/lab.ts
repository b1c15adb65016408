/**
 * Times whole processes, start-up included: the flights jobs beside Spark, the best job also beside DuckDB and Polars,
 * and a trivial query from the command line. docs/internals/performance.md has the options and the results.
 */
import { deepStrictEqual } from "node:assert";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { dataFromFlags, ensureData, flightsProgram } from "../packages/lab/src/flights/data.js";
import { CLI, timeProcess } from "./lab/process.js";
import { inBench, installedPeers, type Peer, sparkSubmit } from "./peers/installed.js";
import { countFlag, type Measurement, record } from "./peers/results.js";

const { values: flags, positionals } = parseArgs({
  options: {
    data: { type: "string" },
    rows: { type: "string", default: "2m" },
    samples: { type: "string", default: "3" },
    peers: { type: "string", default: "spark,duckdb,polars" },
    output: { type: "string", default: ".spillway/bench/lab" },
  },
  allowPositionals: true,
});

const built = (path: string): string[] => [process.execPath, fileURLToPath(new URL(path, import.meta.url))];
const SPILLWAY = [process.execPath, CLI];
const CLUSTER = ["--master", "local[2]", "--driver-memory", "1g"];
const TRIVIAL_QUERY = "SELECT count(*) * 6 FROM range(7)";
const flights = dataFromFlags(flags);
const data = resolve(flights.folder);

interface Race {
  readonly commands: { Spillway: string[] } & Partial<Record<Peer, string[]>>;
  answerIn(stdout: string): unknown;
}

function flightsJob(job: string): Race {
  const onLibrary = (peer: Peer): string[] => [...built("./lab/best.js"), peer, data];
  return {
    commands: {
      Spillway: [...SPILLWAY, "submit", ...CLUSTER, flightsProgram(job), data],
      Spark: sparkSubmit([...CLUSTER, inBench("lab/flights.py"), job, data]),
      ...(job === "best" && { DuckDB: onLibrary("DuckDB"), Polars: onLibrary("Polars") }),
    },
    // Cities with equally many flights may come in either order.
    answerIn: (stdout) => JSON.parse(/^\[.*/m.exec(stdout)?.[0] ?? stdout).sort(),
  };
}

const RACES: Record<string, Race> = {
  bad: flightsJob("bad"),
  good: flightsJob("good"),
  best: flightsJob("best"),
  trivial: {
    commands: {
      Spillway: [...SPILLWAY, "sql", ...CLUSTER, "-e", TRIVIAL_QUERY],
      // Spark's own spark-sql takes longer still, as it first creates a Hive metastore.
      Spark: sparkSubmit([...CLUSTER, inBench("lab/query.py"), TRIVIAL_QUERY]),
    },
    answerIn: (stdout) => /\| *(\d+) *\|/.exec(stdout)?.[1] ?? stdout,
  },
};

async function measure(name: string, peers: readonly Peer[], scratch: string): Promise<Measurement> {
  const { commands, answerIn } = RACES[name];
  // The first run brings the files into the page cache for everyone, and is the one whose memory is watched.
  const { stdout, peakBytes } = await timeProcess(commands.Spillway, scratch, true);
  const samples: Record<string, number[]> = {};
  for (let turn = 0; turn < countFlag("samples", flags.samples); turn++) {
    for (const who of ["Spillway", ...peers] as const) {
      if (!commands[who]) continue;
      const run = await timeProcess(commands[who], scratch, false);
      deepStrictEqual(answerIn(run.stdout), answerIn(stdout));
      samples[who] = [...(samples[who] ?? []), run.ms];
    }
  }
  const table = name === "trivial" ? "A trivial query" : `The flights lab on ${basename(data)}`;
  return { table, name, samples, peakBytes };
}

const names = positionals.length > 0 ? positionals : Object.keys(RACES);
const unknown = names.find((name) => !Object.hasOwn(RACES, name));
if (unknown) throw new Error(`There is no job "${unknown}". The jobs are ${Object.keys(RACES).join(", ")}.`);
const peers = installedPeers(flags.peers);
if (names.some((name) => name !== "trivial") && (await ensureData(flights, {})) !== 0) process.exit(1);
const scratch = mkdtempSync(join(tmpdir(), "bench-lab-"));
try {
  for (const name of names) record(flags.output, await measure(name, peers, scratch));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
