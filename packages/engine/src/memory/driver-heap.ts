/** What Spark's driver holds of the rows that come back to it, and the limits on them. It counts, and never sees a row. */

import { formatBytes, formatCount, MiB, sum } from "../core/common/units.js";
import type { Settings } from "../core/config/settings.js";
import type { DataType } from "../core/data/types.js";
import { RelationBudget } from "./budgets/hash-join.js";
import {
  broadcastOutOfMemory,
  broadcastTooLarge,
  driverHeapExhausted,
  planTooLong,
  resultTooLarge,
} from "./driver-failures.js";
import type { Holder } from "./failures.js";
import { arrayOnHeap, OWN_OBJECTS, ROOM_FOR_A_LARGE_ARRAY, ROW_OBJECT_BYTES, userRowOverhead } from "./jvm-sizes.js";
import type { Account } from "./task-memory.js";

export function fitsHeap(holders: readonly Holder[], heap: number): boolean {
  return sum(holders.map(({ bytes }) => bytes)) <= heap;
}

/** Even a task with no rows returns its metrics. Spark 4.1 logs 1.3 to 2.4 KB for one, by the number of its operators. */
const TASK_REPORT_BYTES = 2000;

/** A result is a list of arrays of this size. On a heap of up to 4g, each takes twice that. */
const CHUNK_BYTES = MiB;

/** Adds up one stage's results as they arrive. */
export class ResultCount {
  rows = 0;
  bytes = 0;
  dataSize = 0;
  private tasks = 0;
  private readonly limit: number;
  private readonly heap: number;
  private heapBytes = 0;

  constructor(
    settings: Settings,
    private readonly name = "compressed task results",
  ) {
    this.limit = settings["spark.driver.maxResultSize"];
    this.heap = settings["spark.driver.memory"];
  }

  /** `bytes` is what travels, and `dataSize` the rows once they are decoded. */
  count(rows: number, bytes: number, dataSize: number, tasks = 1): void {
    this.tasks += tasks;
    this.rows += rows;
    this.bytes += bytes + tasks * TASK_REPORT_BYTES;
    const chunks = tasks * Math.floor(bytes / Math.max(1, tasks) / CHUNK_BYTES);
    this.heapBytes += bytes + tasks * TASK_REPORT_BYTES + chunks * (arrayOnHeap(CHUNK_BYTES, this.heap) - CHUNK_BYTES);
    this.dataSize += dataSize;
    if (this.limit > 0 && this.bytes > this.limit) throw resultTooLarge(this.tasks, this.bytes, this.limit);
  }

  /** What Spark's driver has on its heap while the results are still compressed. */
  get received(): Holder[] {
    return [{ name: this.name, bytes: this.heapBytes }, OWN_OBJECTS];
  }

  get decoded(): Holder {
    return { name: "decoded rows", bytes: this.dataSize + ROW_OBJECT_BYTES * this.rows };
  }

  /** A collect decodes all the results. Then it drops them, and converts the rows while it still holds them all. */
  checkCollect(types: readonly DataType[]): void {
    const converted = { name: "the rows as objects", bytes: this.dataSize + userRowOverhead(types) * this.rows };
    this.check([...this.received, this.decoded]);
    // An RDD's objects have no columns, and only one decoded form.
    if (types.length > 0) this.check([this.decoded, converted, OWN_OBJECTS]);
  }

  check(holders = this.received): void {
    if (!fitsHeap(holders, this.heap)) throw driverHeapExhausted(this.heap, holders);
  }
}

/** A growing string has its old array and one twice as long, and at the end is copied once more. */
const COPIES_OF_A_PLAN = 4;

/** Spark prints every query's plan for its listeners, whether anyone reads it or not. */
export function checkPlanText({ lines, characters }: { lines: number; characters: number }, settings: Settings): void {
  const heap = settings["spark.driver.memory"];
  const holders = [
    { name: `the plan as ${formatCount(lines)} lines of text`, bytes: COPIES_OF_A_PLAN * characters },
    OWN_OBJECTS,
  ];
  if (!fitsHeap(holders, heap)) throw planTooLong(heap, holders);
}

/** The default of spark.broadcast.blockSize. */
const PIECE_BYTES = 4 * MiB;
const MAX_ROWS = 512_000_000;
/** What a map for keys other than longs can index. */
const MAX_HASHED_ROWS = 357_913_941;

/** The driver has no ledger for a broadcast: it takes pages until its heap is full. */
export class BroadcastBudget implements Account {
  used = 0;
  private wanted = 0;
  private readonly heap: number;

  constructor(
    private readonly results: ResultCount,
    private readonly hasLongKeys: boolean,
    private readonly pageSize: number,
    private readonly settings: Settings,
  ) {
    this.heap = settings["spark.driver.memory"];
    const maxRows = hasLongKeys ? MAX_ROWS : MAX_HASHED_ROWS;
    if (results.rows < maxRows) return;
    throw broadcastTooLarge(
      "_LEGACY_ERROR_TEMP_2248",
      `over ${maxRows} rows`,
      `${formatCount(results.rows)} rows`,
      settings,
    );
  }

  /** A join with keys gets a hash table. */
  relation(): RelationBudget {
    return new RelationBudget(this, this.hasLongKeys, () => this.refusal(), this.results.rows);
  }

  /** A join without keys gets a list of the rows. */
  list(): void {
    const holders = [...this.results.received, this.results.decoded];
    if (!fitsHeap(holders, this.heap)) throw broadcastOutOfMemory(this.settings, holders);
    this.used = this.results.dataSize;
  }

  /** Returns the size of the table. */
  finish(): number {
    const limit = this.settings["spark.sql.maxBroadcastTableSize"];
    if (this.used < limit) {
      this.cutIntoPieces();
      return this.used;
    }
    const size = formatBytes(this.used);
    throw broadcastTooLarge(
      "_LEGACY_ERROR_TEMP_2249",
      `that is larger than ${formatBytes(limit)}`,
      size,
      this.settings,
    );
  }

  tryTake(bytes: number): boolean {
    this.wanted = this.used + ROOM_FOR_A_LARGE_ARRAY * bytes;
    const fits = fitsHeap(this.holders, this.heap);
    if (fits) this.used += bytes;
    return fits;
  }

  tryTakePage(record: number): number {
    const page = Math.max(this.pageSize, record);
    return this.tryTake(page) ? page : 0;
  }

  release(bytes: number): void {
    this.used -= bytes;
  }

  refusal(): Error {
    return broadcastOutOfMemory(this.settings, this.holders);
  }

  /** The finished table is compressed again to be sent, while the driver still has the results that it came from. */
  private cutIntoPieces(): void {
    const pieces = Math.ceil(this.results.bytes / PIECE_BYTES) * arrayOnHeap(PIECE_BYTES, this.heap);
    const holders = [
      { name: "the table", bytes: this.used },
      { name: "its compressed pieces", bytes: pieces },
      ...this.results.received,
    ];
    if (!fitsHeap(holders, this.heap)) throw broadcastOutOfMemory(this.settings, holders);
  }

  private get holders(): Holder[] {
    return [{ name: "the table so far", bytes: this.wanted }, ...this.results.received];
  }
}
