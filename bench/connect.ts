/** Runs connect.py against our server and against Spark's own Connect server, in turns, with the same client. */

import { deepStrictEqual } from "node:assert";
import { parseArgs } from "node:util";
import { CLI, timeProcess } from "./lab/process.js";
import { inBench } from "./peers/installed.js";
import { countFlag, record } from "./peers/results.js";

type Cases = Record<string, [answer: unknown, ms: number]>;

const { values: flags } = parseArgs({
  options: {
    samples: { type: "string", default: "3" },
    output: { type: "string", default: ".spillway/bench/connect" },
  },
});

const COMMANDS = {
  Spillway: [process.execPath, CLI, "submit"],
  Spark: [process.env.PYSPARK_PYTHON ?? "python3"],
};

const turns: Record<string, Cases[]> = { Spillway: [], Spark: [] };
for (let turn = 0; turn < countFlag("samples", flags.samples); turn++) {
  for (const [engine, command] of Object.entries(COMMANDS)) {
    const { stdout } = await timeProcess([...command, inBench("connect.py"), String(Date.now()), engine], ".", false);
    turns[engine].push(JSON.parse(/^\{.*/m.exec(stdout)?.[0] ?? stdout));
  }
}
for (const [name, [answer]] of Object.entries(turns.Spark[0])) {
  deepStrictEqual(turns.Spillway[0][name][0], answer, name);
  const samples = Object.entries(turns).map(([engine, runs]) => [engine, runs.map((cases) => cases[name][1])]);
  record(flags.output, { table: "PySpark", name, samples: Object.fromEntries(samples) });
}
