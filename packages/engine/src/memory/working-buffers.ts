/** Buffers that Spark's operators work in, and that its ledger does not know of. */
import { KiB, sum } from "../core/common/units.js";
import type { Settings } from "../core/config/settings.js";
import { type DataType, layoutOf, widthOf } from "../core/data/types.js";
import { arrayOnHeap } from "./jvm-sizes.js";
import type { HeapUse } from "./untracked.js";

export const OPEN_FILES: HeapUse = {
  name: "the buffers of the shuffle's open files",
  advice: ["Lower spark.shuffle.file.buffer or spark.shuffle.sort.bypassMergeThreshold, or run fewer cores."],
};

/** A stream of rows has one buffer of 4 KiB and one of 8. */
const SERIALIZER_BYTES = 12 * KiB;

/** The bypass writer keeps a file open for each partition that it has met. LZ4 has a block before and one after. */
export function openFileBytes(settings: Settings, heap: number): number {
  const blocks = settings["spark.shuffle.compress"] ? 2 : 0;
  const block = arrayOnHeap(settings["spark.io.compression.lz4.blockSize"], heap);
  return arrayOnHeap(settings["spark.shuffle.file.buffer"], heap) + blocks * block + SERIALIZER_BYTES;
}

export const COLUMN_BUILDERS: HeapUse = {
  name: "the columns of a cached batch being built",
  advice: ["Lower spark.sql.inMemoryColumnarStorage.batchSize, or cache fewer columns."],
};

/** What Spark's column types expect of a value whose length varies. */
const EXPECTED_BYTES: Readonly<Record<string, number>> = {
  string: 8,
  binary: 16,
  decimal: 12,
  struct: 20,
  array: 28,
  map: 68,
};

/** Each column starts with room for a whole batch, however few rows come. */
export function columnBuilderBytes(types: readonly DataType[], settings: Settings, heap: number): number {
  const rows = settings["spark.sql.inMemoryColumnarStorage.batchSize"];
  const widths = types.map((type) => (layoutOf(type) === "slice" ? (EXPECTED_BYTES[type.kind] ?? 16) : widthOf(type)));
  return sum(widths.map((width) => arrayOnHeap(rows * width, heap)));
}

export const SLIDING_FRAME: HeapUse = {
  name: "the rows of a sliding window frame",
  advice: ["Drop wide columns before the window, or make its frame shorter."],
};
