/** Runs the Scala twins of examples/objects on Spark, and shows their event logs as the examples show their own. */
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readRun, sideBySide, summarize } from "spillway/lab";
import { scala } from "./spark.js";

const EXAMPLES = [
  ["MEMORY_ONLY", "MEMORY_ONLY_SER", "OFF_HEAP"],
  ["Java", "Kryo"],
  ["groupByKey", "reduceByKey"],
  ["unbounded", "bounded"],
];
const SETTINGS = {
  "spark.driver.memory": "512m",
  "spark.eventLog.enabled": "true",
  "spark.eventLog.compress": "false",
  "spark.eventLog.logBlockUpdates.enabled": "true",
};

const folder = mkdtempSync(join(tmpdir(), "spillway-twins-"));
try {
  const logs = join(folder, "logs");
  mkdirSync(logs);
  const spark = scala("Twins", folder, SETTINGS, [logs]);
  spark.stdout.pipe(process.stdout);
  const [code] = await once(spark, "close");
  console.log(`Spark exited with code ${code}.`);
  const runs = readdirSync(logs).map((log) => readRun(join(logs, log)));
  for (const names of EXAMPLES) {
    const chosen = names.flatMap((name) => runs.filter((run) => run.name === name));
    console.log(`\n${sideBySide(chosen.map((run) => ({ name: run.name, summary: summarize(run) })))}`);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
