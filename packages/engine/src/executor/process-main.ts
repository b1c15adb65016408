/** The entry point of an executor that has a process to itself, as under `local-cluster`. */
import { removeFolder } from "../core/common/remove.js";
import { Executor } from "./executor.js";
import type { FromExecutor, ToExecutor } from "./executor-process.js";
import { type ExecutorSpec, HEAP_EXHAUSTED_EXIT_CODE, type TaskOutcome } from "./protocol.js";

const spec: ExecutorSpec = JSON.parse(process.argv[2]);

function send(message: FromExecutor, then?: () => void): void {
  process.send?.(message, undefined, undefined, () => then?.());
}

let isLost = false;
const executor = new Executor(spec, {
  onEvent: (event) => send({ kind: "event", event }),
  onLost(reason, exitCode) {
    isLost = true;
    send({ kind: "lost", reason }, () => process.exit(exitCode));
  },
});

// A call that throws is left to end the process: its ledger can no longer be trusted, and the driver will replace it.
process.on("message", async ({ id, method, argument }: ToExecutor) => {
  const value = await executor[method](argument as never).catch((error) => isLost || Promise.reject(error));
  if (isLost) return;
  const isFatal =
    method === "runTasks" && (value as TaskOutcome[]).at(-1)?.error?.type === "java.lang.OutOfMemoryError";
  send({ kind: "reply", id, value, isFatal }, () => isFatal && process.exit(HEAP_EXHAUSTED_EXIT_CODE));
});

setInterval(() => send({ kind: "heartbeat" }), spec.heartbeatMs);

// Ctrl-C reaches the whole process group, but what to do about it is the driver's decision.
for (const fromKeyboard of ["SIGINT", "SIGBREAK"]) process.on(fromKeyboard, () => {});

function followDriver(): void {
  removeFolder(spec.folder);
  process.exit();
}

// The driver may have died while this process was still loading.
if (process.connected) process.on("disconnect", followDriver);
else followDriver();
