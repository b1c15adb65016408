import { ENDING_SIGNALS, exitCodeOf } from "../../core/common/signals.js";

const hooks = new Set<(exitCode: number) => void>();

/** Oldest first, so that a cluster's tasks are stopped before the files that they write are removed. */
function runHooks(exitCode: number): void {
  for (const hook of hooks) hook(exitCode);
}

/** A signal's default action would skip the hooks. A program with a handler of its own decides for itself. */
function exitOnSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) process.exit(exitCodeOf(signal));
}

function listen(change: "on" | "off"): void {
  process[change]("exit", runHooks);
  for (const signal of ENDING_SIGNALS) process[change](signal, exitOnSignal);
}

/** Runs `hook` if the process ends, Ctrl-C included, before the result is called. */
export function onShutdown(hook: (exitCode: number) => void): () => void {
  if (hooks.size === 0) listen("on");
  hooks.add(hook);
  return () => {
    if (hooks.delete(hook) && hooks.size === 0) listen("off");
  };
}
