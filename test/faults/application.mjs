// The application under test. It runs a workload while the fault strikes, then again in the same session with the
// fault over, and prints how each ended.
import { execFile } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import { SparkSession } from "spillway";
import { SETTINGS, WORKLOADS } from "./workloads.mjs";

const plan = JSON.parse(process.env.FAULT_PLAN);
const { fault, work, control } = plan;
const isNeighbour = process.argv[2] === "neighbour";
const scratch = join(work, "scratch");
const workload = WORKLOADS[plan.workload];
if (!isNeighbour) writeFileSync(join(control, "driver"), String(process.pid));

const spark = await SparkSession.builder()
  .config({ ...SETTINGS, ...plan.settings, "spark.local.dir": scratch, "spark.eventLog.dir": join(work, "events") })
  .create();

async function attempt(name, signal) {
  try {
    const rows = await workload.run(spark, signal, join(work, "output", name));
    return isDeepStrictEqual(rows, workload.answer()) ? "right" : "WRONG";
  } catch (error) {
    return error.errorClass && error.errorClass !== "INTERNAL_ERROR" ? error.errorClass : error.stack;
  }
}

const controller = new AbortController();
const report = { beside: [] };
const beside = [];
process.on("SIGUSR2", () => {
  if (fault === "stopped session") spark.stop();
  else if (fault !== "two applications") controller.abort();
  else beside.push(promisify(execFile)(process.execPath, [process.argv[1], "neighbour"]).then(({ stdout }) => stdout));
});

if (isNeighbour) {
  process.stdout.write(await attempt("neighbour"));
} else {
  const first = attempt("first", controller.signal);
  if (fault === "concurrent jobs") beside.push(attempt("second"), attempt("third"));
  report.first = await first;
  writeFileSync(join(control, "over"), "");
  rmSync(join(control, "full"), { force: true });
  report.again = await attempt("again");
  // A cache file that is spoiled after its last read does no harm until the next job, which then is the one struck.
  if (report.first === "right" && report.again === "DAMAGED_TEMPORARY_FILE") {
    report.first = report.again;
    report.again = await attempt("again");
  }
  report.beside = await Promise.all(beside);
  if (report.again === "right") {
    await spark.catalog.clearCache();
    const entries = readdirSync(scratch, { recursive: true, withFileTypes: true });
    report.filesAfterJobs = entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
  }
  console.log(JSON.stringify(report));
}
await spark.stop();
