import { memoize } from "../../../core/common/memoize.js";
import { formatCount } from "../../../core/common/units.js";
import { type Batch, type Batches, batchOf, ColumnStore, columnsOf } from "../../../core/data/batch.js";
import { Changes } from "../../../core/data/changes.js";
import { hasNull } from "../../../core/data/key-lookup.js";
import { rowBytes } from "../../../core/data/rows.js";
import { NO_INDEXES, type Vector, withRoom } from "../../../core/data/vector.js";
import { typesOf } from "../../../core/plan/expressions.js";
import { isPreserved, type JoinExec, streamSideOf } from "../../../core/plan/physical.js";
import { compileProjection, type KeyedRows, withKeys } from "../../../expressions/codegen/index.js";
import { ROW_OBJECT_BYTES } from "../../../memory/jvm-sizes.js";
import type { HeapUse, HoldHeap } from "../../../memory/untracked.js";
import { ascendingFields, ColumnOrder } from "../../sort/column-order.js";
import { RowBuffer } from "../../sort/row-buffer.js";
import { describeKey } from "../../task/describe-key.js";
import type { TaskContext } from "../../task/task-context.js";
import { type BuildRows, JoinMatcher, NO_ROW } from "./matcher.js";
import { bufferedRows } from "./nested-loop.js";
import { KeyQueue, type QueuedRow } from "./output-queue.js";

const STREAMED_ROWS: HeapUse = {
  name: "the rows of one key on the left of a full outer join",
  advice: ["A full outer join holds a key's rows from both sides. Join the hot key apart, with a one-sided join."],
};

const orderOf = memoize((node: JoinExec) => new ColumnOrder(ascendingFields(typesOf(node.leftKeys))));

/**
 * Walks two sides that are sorted by key. One is streamed; of the other, all rows with the current key are held.
 * So a hot key on the streamed side only makes its sort spill, while one on the buffered side fills the heap.
 */
export function* sortMergeJoin(
  node: JoinExec,
  stream: Batches,
  buffered: Batches,
  partition: number,
  task: TaskContext,
  queued?: QueuedRow,
): Batches {
  const side = streamSideOf(node);
  const keyExpressions = node[`${side}Keys`];
  const projection = compileProjection(keyExpressions, node[side].output, partition);
  const merge = new Merge(node, buffered, partition, task, queued);
  try {
    for (const { rows, keys } of withKeys(stream, projection)) {
      yield* merge.join(rows, columnsOf(keys, keyExpressions.length));
      if (merge.isExhausted && (node.joinType === "LeftSemi" || !isPreserved(node, side))) return;
    }
    yield* merge.finish();
  } finally {
    buffered.return();
    merge.release();
  }
}

/**
 * Most keys are matched against the buffered side's batch as it lies. Only the batch's last key can go on into the
 * next batch, so only its rows are copied to `held`, and only if a streamed row has that key.
 */
class Merge {
  private readonly held: RowBuffer;
  private readonly queue: KeyQueue | undefined;
  /** What the streamed rows with the held key take in Spark's full outer join, which lists those too. */
  private streamedBytes = 0;
  private readonly holdStreamed: HoldHeap;
  private readonly heldKey: ColumnStore;
  /** `held` with flags, in a full outer join. Its lists never move to a sorter. */
  private heldRows: BuildRows | undefined;
  private readonly matcher: JoinMatcher;
  private readonly order: ColumnOrder;
  private readonly input: Iterator<KeyedRows, void>;
  private readonly changes = new Changes();
  private readonly streamChanges = new Changes();
  private hasEnded = false;
  private current: BuildRows | undefined;
  private keys: Vector[] = [];
  private next = NO_INDEXES;
  /** Rows of the current batch: the first that was not moved to `held`, the next to look at, and its last key's first. */
  private start = 0;
  private at = 0;
  private lastKeyStart = 0;

  constructor(
    private readonly node: JoinExec,
    buffered: Batches,
    partition: number,
    task: TaskContext,
    queued?: QueuedRow,
  ) {
    const { output } = node[node.buildSide];
    const { settings } = task;
    this.matcher = new JoinMatcher(node, partition);
    this.order = orderOf(node);
    // The queue stays short if the join returns one row for many matches, and may if a condition rejects them.
    const returnsMatches = /Inner|Outer/.test(node.joinType) && !node.condition;
    if (queued && returnsMatches) this.queue = new KeyQueue(queued, node[streamSideOf(node)].output, output, task);
    this.holdStreamed = task.heap.open(STREAMED_ROWS);
    this.input = withKeys(buffered, compileProjection(node[`${node.buildSide}Keys`], output, partition));
    this.heldKey = new ColumnStore(typesOf(node.leftKeys));
    this.held = new RowBuffer(task, { name: node.kind, nodeId: node.id }, typesOf(output), {
      onHeap: this.matcher.tracksBuildRows
        ? Number.POSITIVE_INFINITY
        : settings["spark.sql.sortMergeJoinExec.buffer.in.memory.threshold"],
      forceSpill: settings["spark.sql.sortMergeJoinExec.buffer.spill.threshold"],
    });
  }

  get isExhausted(): boolean {
    return this.hasEnded && this.held.count === 0;
  }

  *join(batch: Batch, keys: readonly Vector[]): Batches {
    const { matcher, held } = this;
    const { count } = batch;
    const begins = this.streamChanges.find(keys, 0, count);
    matcher.begin(batch);
    for (let row = 0; row < count; ) {
      const from = row;
      if (held.count > 0) {
        row = this.order.firstAbove(keys, from, count, this.heldKey.vectors, 0);
        if (row > from) {
          this.chargeStreamed(batch, from, row);
          yield* matcher.probeAll(from, row, this.heldRows ? [this.heldRows] : bufferedRows(held));
        }
        if (row < count) yield* this.dropHeld();
        continue;
      }
      row = this.locate(keys, begins, from, count);
      yield* matcher.probe(from, row, this.current);
      if (row === count) return;
      if (this.current && this.at < this.current.rows.count) yield* this.holdKey();
      else yield* this.nextBatch();
    }
  }

  /** A full outer join still owes the buffered rows that no streamed row reached. */
  *finish(): Batches {
    if (!this.matcher.tracksBuildRows) return;
    yield* this.dropHeld();
    while (!this.hasEnded) yield* this.nextBatch();
  }

  release(): void {
    this.held.clear();
    this.queue?.clear();
    this.streamedBytes = 0;
    this.holdStreamed(0);
  }

  private readonly describeHeld = (): string =>
    `${formatCount(this.held.count)} rows with ${describeKey(this.heldKey.vectors, 0)}`;

  /** These streamed rows have the held key. */
  private chargeStreamed(batch: Batch, from: number, to: number): void {
    const { queue } = this;
    if (this.matcher.tracksBuildRows) {
      const columns = columnsOf(batch, this.node.left.output.length);
      for (let row = from; row < to; row++) this.streamedBytes += ROW_OBJECT_BYTES + rowBytes(columns, row);
      this.holdStreamed(this.streamedBytes, () => describeKey(this.heldKey.vectors, 0));
      queue?.streamed.add(batch, from, to);
    } else if (queue?.streamed.rows === 0) queue.streamed.add(batch, from, from + 1);
    queue?.chargePairs(this.describeHeld);
  }

  /** Sets each streamed row's first candidate, stopping at a row that needs a later batch or a key to be held. */
  private locate(streamKeys: readonly Vector[], begins: Uint8Array, from: number, to: number): number {
    const { order, keys, hasEnded } = this;
    // A full outer join holds any key that fills a streamed batch, since Spark's pays for those rows too.
    const isHot = this.matcher.tracksBuildRows && to > 1 && order.compare(streamKeys, 0, streamKeys, to - 1) === 0;
    const firstHeld = isHot ? 0 : this.lastKeyStart;
    const { first } = this.matcher;
    const end = this.current?.rows.count ?? 0;
    const mayBeNull = streamKeys.some((key) => key.hasNulls);
    let { at } = this;
    let row = from;
    for (; row < to; row++) {
      if (row > from && begins[row] === 0) {
        first[row] = first[row - 1];
        continue;
      }
      first[row] = NO_ROW;
      if (hasEnded || (mayBeNull && hasNull(streamKeys, row))) continue;
      let comparison = 1;
      for (; at < end; at++) {
        comparison = order.compare(streamKeys, row, keys, at);
        if (comparison <= 0) break;
      }
      if (at === end || (comparison === 0 && at >= firstHeld)) break;
      if (comparison === 0) first[row] = at;
    }
    this.at = at;
    return row;
  }

  private *nextBatch(settledTo?: number): Batches {
    if (this.current) yield* this.matcher.finish(this.current, this.start, settledTo);
    const { done, value } = this.input.next();
    this.start = this.at = 0;
    this.hasEnded = done === true;
    this.current = undefined;
    if (done) return;
    this.keys = columnsOf(value.keys, this.heldKey.vectors.length);
    this.linkEqualKeys(value.rows.count);
    this.current = this.matcher.track(value.rows, this.next);
  }

  private linkEqualKeys(count: number): void {
    this.next = withRoom(this.next, count);
    const { next } = this;
    const begins = this.changes.find(this.keys, 0, count);
    /* unroll */ for (let row = 1; row < count; row++) next[row - 1] = begins[row] === 1 ? NO_ROW : row;
    next[count - 1] = NO_ROW;
    this.lastKeyStart = Math.max(0, begins.lastIndexOf(1, count - 1));
  }

  private *holdKey(): Batches {
    const { held, heldKey, matcher } = this;
    heldKey.clear();
    heldKey.append(batchOf(this.keys, this.at + 1), this.at);
    while (this.current) {
      const { at } = this;
      const { rows } = this.current;
      const end = this.order.firstAbove(this.keys, at, rows.count, heldKey.vectors, 0);
      const wanted = matcher.needsOneMatch ? Math.min(end, at + 1 - held.count) : end;
      if (wanted > at) held.append(rows, at, wanted, this.describeHeld);
      this.queue?.buffered.add(rows, at, wanted);
      if (end < rows.count) {
        yield* matcher.finish(this.current, this.start, at);
        this.start = this.at = end;
        break;
      }
      yield* this.nextBatch(at);
    }
    if (matcher.tracksBuildRows) for (const rows of held.read()) this.heldRows = matcher.track(rows);
  }

  private *dropHeld(): Batches {
    if (this.heldRows) yield* this.matcher.finish(this.heldRows);
    this.heldRows = undefined;
    this.release();
  }
}
