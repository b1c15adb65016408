/** Task metrics under the names of Spark's UI, each with what it means. */
import { formatBytes, formatCount, formatDuration } from "../../src/format.js";
import type { Figures } from "../../src/model/run.js";
import type { Column } from "./table.js";

export type Figure = keyof Figures;

export const FIGURE_NAMES: Record<
  Figure,
  readonly [title: string, format: (value: number) => string, meaning: string]
> = {
  duration: ["Duration", formatDuration, "From a task's launch to its end."],
  gcTime: [
    "GC Time",
    formatDuration,
    "Time paused for garbage collection. Over a fifth of the duration means a crowded heap.",
  ],
  inputBytes: ["Input", formatBytes, "Bytes read from files or from a cache."],
  inputRows: ["Input Records", formatCount, "Rows read from files. From a cached DataFrame, batches of rows."],
  shuffleReadBytes: ["Shuffle Read", formatBytes, "Compressed bytes fetched from the previous stage's files."],
  shuffleReadRows: [
    "Shuffle Read Records",
    formatCount,
    "Rows fetched from the previous stage. One task with far more than the rest is skew.",
  ],
  shuffleWriteBytes: ["Shuffle Write", formatBytes, "Compressed bytes written to disk for the next stage."],
  shuffleWriteRows: ["Shuffle Write Records", formatCount, "Rows written for the next stage."],
  outputBytes: ["Output", formatBytes, "Bytes written to the job's output files."],
  resultBytes: [
    "Result Size",
    formatBytes,
    "Bytes sent to the driver. A stage's total may not pass spark.driver.maxResultSize.",
  ],
  memorySpill: [
    "Spill (Memory)",
    formatBytes,
    "The memory that rows took before they were written to disk for want of room.",
  ],
  diskSpill: ["Spill (Disk)", formatBytes, "The same rows on disk, compressed."],
  peakMemory: [
    "Peak Execution Memory",
    formatBytes,
    "The most that one task's sorts, joins and aggregates held, their peaks added together.",
  ],
};

/** A column for each of these figures that is not zero in every row. */
export function figureColumns<Row>(
  rows: readonly Row[],
  figures: readonly Figure[],
  of: (row: Row) => Figures,
): Column<Row>[] {
  return figures
    .filter((figure) => rows.some((row) => of(row)[figure] > 0))
    .map((figure) => {
      const [title, format, meaning] = FIGURE_NAMES[figure];
      const value = (row: Row): number => of(row)[figure];
      return { title, meaning, value, bar: true, show: (row) => (value(row) > 0 ? format(value(row)) : "") };
    });
}

/** The figures that stages and executors are listed by. */
export const TOTALS: readonly Figure[] = [
  "inputBytes",
  "outputBytes",
  "shuffleReadBytes",
  "shuffleWriteBytes",
  "memorySpill",
  "diskSpill",
  "gcTime",
  "peakMemory",
];
