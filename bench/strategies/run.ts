/**
 * Runs the strategy suite, prints its tables, and writes a chart and a JSON file for each part.
 *
 *     node dist/bench/strategies/run.js [--rows N] [--samples N] [--charts DIR] [PART…]
 */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compareStrategies, drawChart, type Standings } from "spillway/lab";
import { SHARED_SETTINGS, suite } from "./suite.js";

const TARGET_SECONDS = 300;
const OUTPUT = join(".spillway", "bench");

const text = { type: "string" } as const;
const { values: flags, positionals: chosen } = parseArgs({
  options: { rows: text, samples: text, charts: text },
  allowPositionals: true,
});
const parts = suite(Number(flags.rows ?? 700_000));
const unknown = chosen.find((name) => !Object.hasOwn(parts, name));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${Object.keys(parts).join(", ")}.`);
const charts = flags.charts ?? OUTPUT;
for (const folder of [OUTPUT, charts]) mkdirSync(folder, { recursive: true });

function marginsOverlap({ variants: [{ time: first }, { time: second }] }: Standings): boolean {
  return (
    !!first && !!second && Math.abs(first.meanMs - second.meanMs) <= (first.marginMs ?? 0) + (second.marginMs ?? 0)
  );
}

for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) {
  const panels: Standings[] = [];
  for (const comparison of parts[name]) {
    const settings = { ...SHARED_SETTINGS, "spark.eventLog.dir": join(OUTPUT, "events"), ...comparison.settings };
    const standings = await compareStrategies({ ...comparison, settings, samples: Number(flags.samples ?? 3) });
    console.log(`${standings.table()}\n`);
    panels.push(standings);
  }
  writeFileSync(join(charts, `${name}.svg`), drawChart(panels));
  writeFileSync(join(OUTPUT, `${name}.json`), JSON.stringify(panels));
  if (name === "control") console.log(`Their margins ${marginsOverlap(panels[0]) ? "overlap" : "do not overlap"}.\n`);
}
const seconds = performance.now() / 1000;
console.log(`${seconds.toFixed(0)} s in all, against a target of ${TARGET_SECONDS}. The charts are in ${charts}.`);
if (seconds > TARGET_SECONDS) process.exitCode = 1;
