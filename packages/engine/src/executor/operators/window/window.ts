import { type Batch, type Batches, batchOf, sideBySide } from "../../../core/data/batch.js";
import { inBatches, RowPicker } from "../../../core/data/picking.js";
import { type Alias, typesOf, type WindowCall } from "../../../core/plan/expressions.js";
import type { WindowExec } from "../../../core/plan/physical.js";
import { specialBufferOf } from "../../../expressions/functions/index.js";
import type { HoldHeap } from "../../../memory/untracked.js";
import { SLIDING_FRAME } from "../../../memory/working-buffers.js";
import { keysOf } from "../../sort/column-order.js";
import { RowBuffer } from "../../sort/row-buffer.js";
import type { TaskContext } from "../../task/task-context.js";
import { ChangeFinder, Extents, Starts } from "./boundaries.js";
import { FrameAggregate } from "./frame-aggregate.js";
import { frameByFrame } from "./frame-by-frame.js";
import { offsetFunction } from "./offsets.js";
import { rankingFunction } from "./ranking.js";
import type { WindowFunction } from "./stretch.js";

/**
 * Appends window functions to rows that are sorted by partition and order keys.
 *
 * No row leaves before its whole window partition has arrived. Partitions that lie within one batch are computed where
 * they are; one that goes on past the batch's end is copied to a buffer, which can spill.
 */
export function* window(node: WindowExec, input: Batches, partition: number, task: TaskContext): Batches {
  const { output } = node.input;
  const partitionKeys = new ChangeFinder(node.partitionBy, output, partition);
  const orderKeys = new ChangeFinder(keysOf(node.order), output, partition);
  const buffer = new RowBuffer(task, { name: "Window", nodeId: node.id }, typesOf(output), {
    onHeap: task.settings["spark.sql.windowExec.buffer.in.memory.threshold"],
    forceSpill: task.settings["spark.sql.windowExec.buffer.spill.threshold"],
  });
  const [partitionStarts, peerStarts] = [new Starts(), new Starts()];
  const [partitions, peers] = [new Extents(), new Extents()];
  const [picker, rowPicker] = [new RowPicker(), new RowPicker()];
  const resultPickers = node.functions.map(() => new RowPicker());
  // Functions with the same frame share it in Spark. Here they all share one entry, so the longest decides.
  const holdFrame = task.heap.open(SLIDING_FRAME);
  let functions: WindowFunction[] | undefined;

  /** Each function cuts its column where it must, so a piece of the output ends wherever one of theirs does. */
  function* withResults(batch: Batch, results: readonly Batches[]): Batches {
    const latest = results.map(() => ({ piece: batch, start: 0, end: 0 }));
    for (let from = 0, to = 0; from < batch.count; from = to) {
      for (const [at, pieces] of results.entries()) {
        if (latest[at].end > from) continue;
        const piece = pieces.next().value as Batch;
        latest[at] = { piece, start: from, end: from + piece.count };
      }
      to = Math.min(batch.count, ...latest.map(({ end }) => end));
      const columns = latest.map(({ piece, start }, at) =>
        resultPickers[at].range(piece, from - start, to - start).column(0),
      );
      yield sideBySide(rowPicker.range(batch, from, to), output.length, batchOf(columns, to - from));
    }
  }

  function* compute(stretch: () => Batches): Batches {
    functions ??= node.functions.map((named) => windowFunction(named, node, partition, holdFrame));
    let position = 0;
    for (const batch of stretch()) {
      partitions.load(partitionStarts, position, batch.count);
      peers.load(peerStarts, position, batch.count);
      const results = functions.map((evaluate) => evaluate({ stretch, batch, position, partitions, peers }));
      yield* withResults(batch, results);
      position += batch.count;
    }
    partitionStarts.clear();
    peerStarts.clear();
  }

  for (const batch of input) {
    const [newPartition, newPeer] = [partitionKeys.changes(batch), orderKeys.changes(batch)];
    const take = (from: number, to: number): void => {
      partitionStarts.append(newPartition, newPartition, from, to);
      peerStarts.append(newPartition, newPeer, from, to);
    };
    const flags = newPartition.subarray(0, batch.count);
    const [first, last] = [flags.indexOf(1), flags.lastIndexOf(1)];
    if (first >= 0) {
      take(0, first);
      buffer.append(batch, 0, first);
      yield* compute(() => buffer.read());
      buffer.clear();
      const whole: Batch = picker.range(batch, first, last);
      take(first, last);
      yield* compute(() => inBatches(whole));
    }
    take(Math.max(0, last), batch.count);
    buffer.append(batch, Math.max(0, last), batch.count);
  }
  if (buffer.count > 0) yield* compute(() => buffer.read());
  buffer.clear();
}

function windowFunction(named: Alias, node: WindowExec, partition: number, holdFrame: HoldHeap): WindowFunction {
  const {
    args: [call],
    frame,
  } = named.args[0] as WindowCall;
  if (call.kind === "AggregateCall") {
    const special = specialBufferOf(call)?.kind;
    if (special && special !== "list" && special !== "set") return frameByFrame(call, frame, node, partition);
    const aggregate = new FrameAggregate(call, frame, node, partition, holdFrame);
    return (rows) => aggregate.evaluate(rows);
  }
  return ["lag", "lead", "nth_value"].includes(call.name)
    ? offsetFunction(call, frame, node, partition)
    : rankingFunction(call);
}
