/** Submits a case to either engine, with the same flags, and measures the event log that it leaves. */
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Case, inParity } from "./case.js";
import type { Run } from "./compare.js";
import { measure } from "./figures.js";

export interface Engine {
  readonly submit: readonly string[];
  /** Takes two arguments: the case as JSON, and a file for its rows. */
  readonly program: string;
}

const built = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export const SPILLWAY_COMMAND = [process.execPath, built("../packages/lab/src/cli/main.js")];
export const SPILLWAY: Engine = { submit: [...SPILLWAY_COMMAND, "submit"], program: built("./run-case.js") };

export function realSpark(): Engine {
  const home = process.env.SPARK_HOME;
  if (!home) throw new Error("Recording needs Apache Spark: set SPARK_HOME, as docs/parity.md describes.");
  // A full heap must fail its task and no more: the exit that Spark would attempt can hang.
  const survives = ["--conf", "spark.executor.killOnFatalError.depth=0"];
  return { submit: [join(home, "bin", "spark-submit"), ...survives], program: inParity("run-case.py") };
}

/** Each kind of memory failure, by the phrase that both engines use for it. */
const FAILURES = {
  "max-result-size": "is bigger than spark.driver.maxResultSize",
  "broadcast-memory": "Not enough memory to build and broadcast",
  "hash-build-memory": "not enough memory to build (?:the )?hash map|memory to build hash relation",
  "unable-to-acquire": "UNABLE_TO_ACQUIRE_MEMORY",
  heap: "heap space|GC overhead limit",
};
const ANY_FAILURE = new RegExp(`(${Object.values(FAILURES).join(")|(")})`, "i");

/** The first phrase decides, since advice that follows an error may mention others. */
function failureIn(output: string): string {
  const groups = ANY_FAILURE.exec(output)?.slice(1);
  return groups ? Object.keys(FAILURES)[groups.findIndex(Boolean)] : `unexpected: ${output.trim().slice(-300)}`;
}

const SETTINGS = [
  "spark.ui.enabled=false",
  "spark.rdd.compress=false", // Spark's default, which PySpark changes.
  "spark.eventLog.enabled=true",
  "spark.eventLog.compress=false",
  "spark.eventLog.rolling.enabled=false",
  "spark.eventLog.logBlockUpdates.enabled=true",
];

/** Runs `command` with flags for a plain event log and then `args`, in a folder that is removed afterwards. */
export function runLogged(
  [executable, ...command]: readonly string[],
  args: (folder: string) => string[],
  rowsOf: (folder: string, stdout: string) => unknown,
): Run {
  const folder = mkdtempSync(join(tmpdir(), "parity-"));
  const events = join(folder, "events");
  try {
    mkdirSync(events);
    const flags = [...SETTINGS, `spark.eventLog.dir=${events}`, `spark.local.dir=${folder}`].flatMap((setting) => [
      "--conf",
      setting,
    ]);
    const { status, stdout, stderr, error } = spawnSync(executable, [...command, ...flags, ...args(folder)], {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      timeout: 180_000,
      killSignal: "SIGKILL", // A JVM that has run out of heap can hang in its shutdown hooks.
    });
    if (error) throw error;
    if (status !== 0) return { outcome: failureIn(stdout + stderr) };
    const [log] = readdirSync(events).filter((name) => !name.startsWith("."));
    return { outcome: "ok", rows: rowsOf(folder, stdout), ...measure(join(events, log)) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function runCase({ submit, program }: Engine, { flags, statements, sink }: Case): Run {
  return runLogged(
    submit,
    (folder) => {
      writeFileSync(join(folder, "case.json"), JSON.stringify({ statements, sink }));
      return [...flags, program, "case.json", "rows.json"];
    },
    (folder) => JSON.parse(readFileSync(join(folder, "rows.json"), "utf8")),
  );
}
