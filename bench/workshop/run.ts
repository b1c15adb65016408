/**
 * Times `spillway workshop run` for every starter and solution, and adds up the peak resident memory of its processes.
 * The memory figure needs Linux.
 *
 *     node dist/bench/workshop/run.js [--language python|sql|ts] [EXERCISE…]
 */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { MiB, sum } from "../../packages/engine/src/core/common/units.js";
import { CLI, notePeaks } from "../lab/process.js";

const [MOST_SECONDS, MOST_MIB] = [5, 2048];

async function measure(folder: string, args: readonly string[]): Promise<{ seconds: number; mebibytes: number }> {
  const started = performance.now();
  const child = spawn(process.execPath, [CLI, "workshop", "run", ...args], { cwd: folder, stdio: "ignore" });
  const peaks = new Map<string, number>();
  const timer = setInterval(() => notePeaks(String(child.pid), peaks), 20);
  await once(child, "exit");
  clearInterval(timer);
  return { seconds: (performance.now() - started) / 1000, mebibytes: sum(peaks.values()) / MiB };
}

const { values, positionals: chosen } = parseArgs({
  options: { language: { type: "string", default: "ts" } },
  allowPositionals: true,
});
const folder = mkdtempSync(join(tmpdir(), "spillway-bench-"));
try {
  execFileSync(process.execPath, [CLI, "workshop", "init", folder, "--language", values.language]);
  console.log(`${"".padEnd(26)}${"starter".padStart(19)}${"solution".padStart(19)}`);
  for (const id of chosen.length > 0 ? chosen : readdirSync(folder).filter((name) => /^\d/.test(name))) {
    const runs = [await measure(folder, [id]), await measure(folder, [id, "--solution"])];
    const isMiss = runs.some(({ seconds, mebibytes }) => seconds >= MOST_SECONDS || mebibytes >= MOST_MIB);
    const cells = runs.map(({ seconds, mebibytes }) =>
      `${seconds.toFixed(2)} s ${mebibytes.toFixed(0).padStart(4)} MiB`.padStart(19),
    );
    console.log(`${id.padEnd(26)}${cells.join("")}${isMiss ? `   over ${MOST_SECONDS} s or ${MOST_MIB} MiB` : ""}`);
    if (isMiss) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
