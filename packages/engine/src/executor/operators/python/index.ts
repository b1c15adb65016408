/** The operators that run Python functions. All send Arrow batches to a worker, and get Arrow batches back. */

import { MiB } from "../../../core/common/units.js";
import { type Batch, type Batches, batchOf, ColumnStore, columnsOf, sideBySide } from "../../../core/data/batch.js";
import { RowPicker } from "../../../core/data/picking.js";
import { type Call, type Expression, typesOf } from "../../../core/plan/expressions.js";
import type { PhysicalPlan, PythonExec } from "../../../core/plan/physical.js";
import { nodesOf } from "../../../core/plan/tree.js";
import { compileProjection } from "../../../expressions/codegen/index.js";
import { pythonSignature, udfParts } from "../../../expressions/functions/scalar/user.js";
import { zoneName } from "../../../expressions/functions/time/zone.js";
import type { TaskContext } from "../../task/task-context.js";
import { ChangeFinder } from "../window/boundaries.js";
import { PythonWorker, type Sent } from "./worker.js";

const MOST_BATCH_BYTES = 64 * MiB;

let arrow: typeof import("../../../formats/arrow/streams.js");

/** Arrow's library is slow to load, so a thread does so only for a stage that runs Python. */
export async function loadPython(plan: PhysicalPlan): Promise<void> {
  for (const node of nodesOf(plan)) {
    if (node.kind === "Python") arrow ??= await import("../../../formats/arrow/streams.js");
    if (node.kind === "InMemoryTableScan") await loadPython(node.cached);
  }
}

/** The columns that go to the worker: a group's keys, then each call's arguments. */
function argumentsFor({ partitionBy = [], calls }: PythonExec): Expression[] {
  return [...partitionBy, ...(calls as Call[]).flatMap((call) => udfParts(call).args)];
}

/** The worker's input. The kept columns of each batch wait in `queue` for its results. */
function* framesOf(
  node: PythonExec,
  input: Batches,
  partition: number,
  task: TaskContext,
  queue: ColumnStore[],
): Generator<[Sent, Uint8Array?], never> {
  const sent = argumentsFor(node);
  const { output } = node.input;
  const projection = compileProjection([...sent, ...node.kept], output, partition);
  const fields = sent.map(({ type }, at) => ({ name: `_${at}`, type, nullable: true }));
  const builder = new arrow.StreamBuilder(fields, zoneName(task.settings["spark.sql.session.timeZone"]));
  const groups = node.partitionBy && new ChangeFinder(node.partitionBy, output, partition);
  const most = task.settings["spark.sql.execution.arrow.maxRecordsPerBatch"] || Infinity;
  let kept = new ColumnStore(typesOf(node.kept));
  function* flush(): Generator<[Sent, Uint8Array]> {
    if (builder.rows.count === 0) return;
    if (node.operator.endsWith("EvalPython")) queue.push(kept);
    kept = new ColumnStore(typesOf(node.kept));
    yield ["rows", builder.take()];
  }
  for (const batch of input) {
    const starts = groups?.changes(batch).subarray(0, batch.count);
    const values = projection.evaluate(batch);
    const rest = batchOf(columnsOf(values, sent.length + node.kept.length).slice(sent.length), batch.count);
    for (let from = 0, to = 0; from < batch.count; from = to) {
      if (starts?.[from]) yield* [...flush(), ["group ends"] as [Sent]];
      const next = starts?.indexOf(1, from + 1) ?? -1;
      to = Math.min(next < 0 ? batch.count : next, from + most - builder.rows.count);
      builder.rows.append(values, from, to);
      kept.append(rest, from, to);
      if (builder.rows.count >= most || builder.bytes >= MOST_BATCH_BYTES) yield* flush();
    }
  }
  yield* flush();
  for (;;) yield ["input ends"];
}

/** Results come in the order of their rows, though perhaps cut otherwise. */
function* besideKept(results: Batches, queue: ColumnStore[], width: number): Batches {
  const [left, right] = [new RowPicker(), new RowPicker()];
  let used = 0;
  for (const batch of results) {
    for (let from = 0, count = 0; from < batch.count; from += count) {
      count = Math.min(batch.count - from, queue[0].count - used);
      const kept: Batch = left.range(queue[0], used, used + count);
      yield sideBySide(kept, width, right.range(batch, from, from + count));
      used = (used + count) % queue[0].count;
      if (used === 0) queue.shift();
    }
  }
}

function* converse(node: PythonExec, frames: ReturnType<typeof framesOf>, task: TaskContext): Batches {
  const worker = PythonWorker.take(task);
  let isDone = false;
  const end = task.untilEnd(() => (isDone ? worker.release() : worker.kill()));
  const functions = (node.calls as Call[]).map((call) => ({
    ...pythonSignature(call),
    width: udfParts(call).args.length,
  }));
  const zone = zoneName(task.settings["spark.sql.session.timeZone"]);
  worker.send("job", Buffer.from(JSON.stringify({ functions, zone, keys: node.partitionBy?.length ?? 0 })));
  for (const call of node.calls as Call[]) worker.send("code", udfParts(call).code);
  // The next input is made while the worker is busy with the last.
  let next = frames.next().value;
  for (let answer = worker.receive(); answer !== "done"; answer = worker.receive()) {
    if (answer !== "needs input") yield* arrow.batchesOfStream(answer);
    else {
      worker.send(...next);
      next = frames.next().value;
    }
  }
  isDone = true;
  end();
}

export function python(node: PythonExec, input: Batches, partition: number, task: TaskContext): Batches {
  const queue: ColumnStore[] = [];
  const results = converse(node, framesOf(node, input, partition, task, queue), task);
  return node.operator.endsWith("EvalPython") ? besideKept(results, queue, node.kept.length) : results;
}
