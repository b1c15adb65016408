/** The application behind `spillway submit job.py` and `spillway pyspark`: Python, and a server of its own. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { missingPython, pythonCommand, pythonScript } from "../../../engine/src/core/common/python.js";
import { exitCodeOf } from "../../../engine/src/core/common/signals.js";

const args = process.argv.slice(2);
// Python takes longer to import PySpark than the server takes to start, so it goes first.
const python = spawn(pythonCommand(), [pythonScript("launcher.py"), ...args], {
  stdio: ["inherit", "inherit", "inherit", "pipe"],
});
const ended = once(python, "exit").catch((error: Error) => {
  console.error(`error: ${missingPython(error).message}`);
  process.exit(1);
});
// In the shell, Ctrl-C is Python's: it stops the statement.
if (args.length === 0) process.on("SIGINT", () => {});

const { startServer } = await import("../../../engine/src/server/index.js");
const server = await startServer({
  port: 0,
  isPrivate: true,
  // PySpark's own default.
  defaults: { "spark.rdd.compress": "true" },
});
(python.stdio[3] as Writable).on("error", () => {}).write(`${server.address}\n`);

const [code, signal] = (await ended) as [number | null, NodeJS.Signals | null];
process.exitCode = signal ? exitCodeOf(signal) : (code ?? 1);
await server.stop();
process.exit();
