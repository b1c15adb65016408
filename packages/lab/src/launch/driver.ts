/** The entry of an application's own process. Its arguments are the program and that program's arguments. */

import { subscribe } from "node:diagnostics_channel";
import { readFileSync, realpathSync } from "node:fs";
import { createRequire, register } from "node:module";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { raise } from "../../../engine/src/core/common/signals.js";
import { guardStdout } from "./stdout.js";

const THREADS_STARTED_MS = 400;
const OUR_CODE = new URL("../../../../", import.meta.url).href;

// The analyzer's own frames would fill the usual ten, and leave out the user's line.
Error.stackTraceLimit = 100;
process.argv.splice(1, 1);
const app = realpathSync(process.argv[1]);
const appUrl = pathToFileURL(app).href;

function findsThisCopy(): boolean {
  const manifestFrom = (place: string): string => createRequire(place).resolve("spillway/package.json");
  try {
    return manifestFrom(app) === manifestFrom(import.meta.url);
  } catch {
    return false;
  }
}

/** Hooks run on a thread of their own, which every import then waits for. Most programs can do without. */
function needsHooks(): boolean {
  if (appUrl.startsWith(OUR_CODE)) return false;
  return !app.endsWith(".mjs") || !findsThisCopy() || /["'`]\.\.?\//.test(readFileSync(app, "utf8"));
}

/** An error that explains itself needs only the frames of the user's own code. */
function describe(error: unknown): unknown {
  if (!(error instanceof Error) || !("errorClass" in error)) return error;
  const frames = (error.stack ?? "").split("\n").filter((line) => /^ {4}at .*:\d+\)?$/.test(line));
  const theirs = frames.filter((frame) => !frame.includes(OUR_CODE) && !frame.includes("node:"));
  return [`${error.name}: ${error.message}`, ...theirs].join("\n");
}

async function stopSession(): Promise<void> {
  const { SparkSession } = await import("spillway");
  await SparkSession.getActiveSession()?.stop();
}

async function fail(error: unknown): Promise<void> {
  console.error(describe(error));
  process.exitCode = 1;
  await stopSession().finally(() => process.exit(1));
}

subscribe("spillway.eventLog", (path) => process.send?.({ eventLog: path }));
subscribe("spillway.remoteSession", (session) => process.send?.({ session }));
// Without the command that started it, nobody would stop this process or clear up after it.
process.on("disconnect", () => raise("SIGTERM"));
process.on("message", ({ signal }: { signal: NodeJS.Signals }) => raise(signal));
process.channel?.unref();
process.once("uncaughtException", fail);
guardStdout();

// Before V8 12, warm code goes straight to the slow optimizer, which then takes a quarter of a short job's processor
// time. Asking for hotter code saves a twentieth to an eighth. A changed flag slows the start of threads, so it waits.
if (Number.parseInt(process.versions.v8, 10) < 12)
  setTimeout(() => setFlagsFromString("--interrupt-budget=250000"), THREADS_STARTED_MS).unref();

// An executor's thread needs the hooks too, if it is to import a module of the program.
process.env.SPILLWAY_MODULE_HOOKS = new URL("./hooks.js", import.meta.url).href;
if (needsHooks()) {
  // Loaded first, the engine's own modules do not pass through the hooks.
  await import("spillway");
  process.setSourceMapsEnabled(true);
  register("./hooks.js", import.meta.url, { data: appUrl });
}
await import(appUrl).catch(fail);
