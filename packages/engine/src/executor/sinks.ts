import { type Batch, columnsOf } from "../core/data/batch.js";
import { inBatches } from "../core/data/picking.js";
import { RowEncoder } from "../core/data/rows.js";
import type { FileScanExec } from "../core/plan/physical.js";
import { formatNamed } from "../formats/index.js";
import { writePartition } from "../formats/writing/part-files.js";
import { FrameBuilder, frameOptions } from "../memory/storage/record-frames.js";
import { runPlan, type StageInputs } from "./operators/run-plan.js";
import type { SinkResults, StageProgram } from "./protocol.js";
import { runRdd } from "./rdd/index.js";
import { sampleKeys } from "./shuffle/sampling.js";
import { writeShuffle } from "./shuffle/writer.js";
import { type PackedRows, TaskResult } from "./task/result.js";
import type { Split } from "./task/split.js";
import type { TaskContext } from "./task/task-context.js";

/** Pulls a partition through the plan and into the stage's sink. */
export function runSink(
  { plan, sink }: StageProgram,
  split: Split,
  inputs: StageInputs,
  task: TaskContext,
): SinkResults[keyof SinkResults] {
  const { metrics, settings } = task;
  if (sink.kind === "infer") {
    const { source } = plan as FileScanExec;
    return formatNamed(source.format).inferPart(source, split.pieces ?? [], settings, metrics);
  }
  if (plan.kind === "ExistingRDD" && plan.givesObjects) return runRdd(plan, split, inputs, task);
  const batches = runPlan(plan, split, inputs, task);
  switch (sink.kind) {
    case "shuffle":
      return writeShuffle(batches, plan.output, sink, split.index, task);
    case "collect":
      return pack(batches, plan.output.length, task);
    case "sample": {
      const { sample, rows } = sampleKeys(batches, plan.output, sink.request, split.index);
      return { keys: pack(inBatches(sample), sink.request.keys.length, task), seen: rows };
    }
    case "write": {
      const { taskId } = task.identity;
      const written = writePartition(sink.target, sink.staging, plan.output, split.index, taskId, batches, settings);
      metrics.bytesWritten += written.bytes;
      metrics.recordsWritten += written.records;
      return written;
    }
    case "discard":
      // Columns are made on demand, and this sink promises to compute them all.
      for (const batch of batches) if (!batch.rows) columnsOf(batch, plan.output.length);
      return undefined;
  }
}

function pack(batches: Iterable<Batch>, width: number, task: TaskContext): PackedRows {
  const result = new TaskResult(task);
  const encoder = new RowEncoder(width);
  const builder = new FrameBuilder(frameOptions(task.settings, true), (frame) => result.add(frame));
  let [count, dataSize] = [0, 0];
  for (const batch of batches) {
    for (const rows of encoder.encode(batch)) {
      for (let row = 0; row < rows.count; row++) {
        builder.addRow(rows, row);
        dataSize += rows.lengths[row];
      }
    }
    count += batch.count;
  }
  builder.endStream();
  return { frames: result.finish(), rows: count, dataSize };
}
