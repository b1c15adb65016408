import { MEASURES } from "../model/measures.js";
import type { RunSummary } from "../model/summary.js";
import { table } from "./text.js";

/** One column of the table. */
export interface NamedSummary {
  readonly name: string;
  readonly summary: RunSummary;
}

/** One column for each run: time, join, shuffle, spill, peak memory, cache, GC, skew and the worst stage's tasks. */
export function sideBySide(runs: readonly NamedSummary[]): string {
  const allSucceeded = runs.every(({ summary }) => summary.outcome === "succeeded");
  const measures = MEASURES.filter(({ label }) => label !== "Outcome" || !allSucceeded);
  return table([
    ["", ...runs.map(({ name }) => name)],
    ...measures.map((measure) => [measure.label, ...runs.map(({ summary }) => measure.show(summary))]),
  ]);
}
