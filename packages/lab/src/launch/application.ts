/** Runs one application in a process of its own, so that even an abort leaves a log to read and no files behind. */

import { fork } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { removeFolder } from "../../../engine/src/core/common/remove.js";
import { createScratchFolder } from "../../../engine/src/core/common/scratch-folder.js";
import { ENDING_SIGNALS, exitCodeOf } from "../../../engine/src/core/common/signals.js";
import { SUBMITTED_SETTINGS } from "../../../engine/src/core/config/configuration.js";
import type { RemoteSession } from "../../../engine/src/core/config/remote.js";
import type { Run } from "../model/run.js";
import { note } from "../terminal/text.js";
import type { GivenSettings } from "./settings.js";
import type { Watcher } from "./watcher.js";

/** A program to run, and how. */
export interface Application {
  /** A .ts, .js, .mjs or .py file. */
  readonly program: string;
  readonly args?: readonly string[];
  readonly settings?: GivenSettings;
  /** What the progress bar calls it, and its name unless the settings give one. */
  readonly title?: string;
  /** Keeps the program's stdout for the caller, in place of showing it. */
  readonly capture?: boolean;
  /** Shows no progress, and keeps the program's stderr for the caller too. */
  readonly silent?: boolean;
  /** It is a shell: it keeps the terminal, and Ctrl-C is its own. */
  readonly interactive?: boolean;
  /** Told of each event log as soon as the program opens it. */
  readonly onEventLog?: (path: string) => void;
}

/** How an application ended. */
export interface Finished {
  readonly exitCode: number;
  /** Whether Ctrl-C, or another signal to this process, ended it. */
  readonly interrupted: boolean;
  readonly stdout: string;
  readonly stderr: string;
  /** The whole process, from its start to its exit. */
  readonly wallMs: number;
  /** One for each session that the program started on this machine. */
  readonly logs: readonly { readonly path: string; readonly run: Run }[];
  /** One for each remote session. Its log is the cluster's. */
  readonly sessions: readonly RemoteSession[];
}

const GRACE_MS = 3000;

/** Without arguments it is the PySpark shell. */
export const PYTHON_PROGRAM = fileURLToPath(new URL("./python-program.js", import.meta.url));

/** Runs a program as `spillway submit` does. A failure is an exit code, not a rejection. */
export async function runApplication(application: Application): Promise<Finished> {
  const { program, args = [], settings = {}, title = basename(program), capture, silent } = application;
  const scratch = createScratchFolder(settings["spark.local.dir"]);
  const submitted = {
    "spark.app.name": title,
    ...settings,
    "spark.eventLog.enabled": "true",
    "spark.local.dir": scratch,
  };
  // On a terminal the program's output passes through here, so that the progress bar can make way for it.
  const relayed = process.stderr.isTTY === true && !application.interactive;
  const started = performance.now();
  const child = fork(
    new URL("./driver.js", import.meta.url),
    [...(program.endsWith(".py") ? [PYTHON_PROGRAM] : []), program, ...args],
    {
      env: { ...process.env, [SUBMITTED_SETTINGS]: JSON.stringify(submitted) },
      execArgv: [],
      stdio: [
        "inherit",
        capture || (relayed && process.stdout.isTTY) ? "pipe" : "inherit",
        silent || relayed ? "pipe" : "inherit",
        "ipc",
      ],
    },
  );

  let interrupted: NodeJS.Signals | undefined;
  const interrupt = (signal: NodeJS.Signals): void => {
    if (application.interactive && signal === "SIGINT") return;
    // The driver raises the signal itself. If it is gone already, there is nobody to tell.
    if (interrupted) child.kill("SIGKILL");
    else child.send({ signal }, () => {});
    interrupted = signal;
    setTimeout(() => child.kill("SIGKILL"), GRACE_MS).unref();
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);

  const watching: Promise<Watcher> = import("./watcher.js").then(
    ({ Watcher }) => new Watcher(title, !silent && !application.interactive),
  );
  const kept = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  for (const [name, keep] of [
    ["stdout", capture],
    ["stderr", silent],
  ] as const) {
    child[name]?.on("data", async (output: Buffer) => {
      if (keep) kept[name].push(output);
      else (await watching).progress.passOn(process[name], output);
    });
  }
  const sessions: RemoteSession[] = [];
  child.on("message", async ({ eventLog, session }: { eventLog?: string; session?: RemoteSession }) => {
    if (session) sessions.push(session);
    if (!eventLog) return;
    application.onEventLog?.(eventLog);
    (await watching).follow(eventLog);
  });

  try {
    const [code, signal] = (await once(child, "close")) as [number | null, NodeJS.Signals | null];
    const wallMs = performance.now() - started;
    const logs = (await watching).finish();
    if (signal && !interrupted) note(`${title}: the driver's process was ended by ${signal}.`);
    const ending = interrupted ?? signal;
    const exitCode = ending ? exitCodeOf(ending) : (code ?? 1);
    const [stdout, stderr] = [kept.stdout, kept.stderr].map((parts) => Buffer.concat(parts).toString());
    return { exitCode, interrupted: interrupted !== undefined, stdout, stderr, wallMs, logs, sessions };
  } finally {
    removeFolder(scratch);
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
  }
}
