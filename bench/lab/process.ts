/** Times a command from its start to its exit, and watches the memory of every process under it. */
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { sum } from "../../packages/engine/src/core/common/units.js";

/** The built `spillway` command, for Node to run. */
export const CLI = fileURLToPath(new URL("../../packages/lab/src/cli/main.js", import.meta.url));

export interface Timed {
  readonly ms: number;
  readonly stdout: string;
  /** The sum of each process's own peak, which is never less than the tree's peak. Zero without Linux's /proc. */
  readonly peakBytes: number;
}

const LIMIT_MS = 900_000;
const WATCH_EVERY_MS = 50;

/** Records the peak resident bytes of a process and of each one under it. */
export function notePeaks(pid: string, peaks: Map<string, number>): void {
  try {
    const kibibytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
    if (kibibytes) peaks.set(pid, Number(kibibytes) * 1024);
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const children = readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [];
      for (const child of children) notePeaks(child, peaks);
    }
  } catch {
    // The process has just ended, and its last reading stands.
  }
}

/** Watching takes a little of the machine, so only a run that asks for it pays. */
export async function timeProcess(command: readonly string[], cwd: string, watchMemory: boolean): Promise<Timed> {
  const peaks = new Map<string, number>();
  const start = performance.now();
  const running = promisify(execFile)(command[0], command.slice(1), { cwd, timeout: LIMIT_MS, maxBuffer: 2 ** 28 });
  const watch = watchMemory ? setInterval(notePeaks, WATCH_EVERY_MS, String(running.child.pid), peaks) : undefined;
  try {
    const { stdout } = await running;
    return { ms: performance.now() - start, stdout, peakBytes: sum(peaks.values()) };
  } finally {
    clearInterval(watch);
  }
}
