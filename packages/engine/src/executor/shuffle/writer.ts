import { MiB } from "../../core/common/units.js";
import type { Batches } from "../../core/data/batch.js";
import { ByteSink } from "../../core/data/bytes.js";
import { RowEncoder, type Rows } from "../../core/data/rows.js";
import { NO_INDEXES, withRoom } from "../../core/data/vector.js";
import { type Attribute, typesOf } from "../../core/plan/expressions.js";
import { bypassesSorter, shuffleShape, sortShape } from "../../memory/budgets/shapes.js";
import { SorterBudget } from "../../memory/budgets/sorter.js";
import { FrameBuilder, frameOptions } from "../../memory/storage/record-frames.js";
import { OPEN_FILES, openFileBytes } from "../../memory/working-buffers.js";
import { admitRows } from "../sort/admit-rows.js";
import { ExternalSorter } from "../sort/external-sorter.js";
import { ContentOrder } from "../sort/row-order.js";
import type { TaskContext } from "../task/task-context.js";
import { KeySample } from "./key-sample.js";
import type { MapOutput } from "./map-output.js";
import { MapWriter, UNTRACKED_BUFFER_BYTES } from "./map-writer.js";
import { partitionerFor, type ResolvedPartitioning, rowKeys } from "./partitioners.js";

export interface ShuffleTarget {
  /** The id of the exchange. */
  readonly shuffleId: number;
  readonly partitioning: ResolvedPartitioning;
}

/** Runs a map task: divides its rows among the partitions and writes them to one file. */
export function writeShuffle(
  input: Batches,
  columns: readonly Attribute[],
  target: ShuffleTarget,
  map: number,
  task: TaskContext,
): MapOutput {
  const { settings } = task;
  const { kind, partitions } = target.partitioning;
  const [holdFiles, fileBytes] = [task.heap.open(OPEN_FILES), openFileBytes(settings, task.heap.size)];
  let files = 0;
  const file: MapWriter<RowStream> = new MapWriter(target.shuffleId, partitions, task, (emit) => {
    if (!budget) holdFiles(++files * fileBytes);
    return new RowStream(framing, emit, spareSinks.pop() ?? new ByteSink());
  });
  const framing = { ...frameOptions(settings, settings["spark.shuffle.compress"]), allocate: file.allocate };
  const budget = bypassesSorter(settings, partitions)
    ? undefined
    : new SorterBudget(task, { name: "shuffle writer" }, shuffleShape(settings), () => file.spill());
  const partitioner = partitionerFor(target.partitioning, rowKeys(target.partitioning, columns, map), map);
  const encoder = new RowEncoder(columns.length);
  const sortsFirst = kind === "roundRobin" && partitions > 1 && settings["spark.sql.execution.sortBeforeRepartition"];
  const sample =
    target.partitioning.kind === "hash" ? new KeySample(target.partitioning.keys, columns, map) : undefined;
  let [ids, records, dataSize] = [NO_INDEXES, 0, 0];

  for (const batch of sortsFirst ? inContentOrder(input, columns, task) : input) {
    ids = withRoom(ids, batch.count);
    partitioner(batch, ids);
    sample?.add(batch);
    let done = 0;
    for (const rows of encoder.encode(batch)) {
      for (let from = 0, to = 0; from < rows.count; from = to) {
        to = budget ? admitRows(budget, rows.lengths, from, rows.count) : rows.count;
        dataSize += distribute(rows, from, to, ids, done, file);
      }
      done += rows.count;
      if (!budget && file.waitingBytes >= UNTRACKED_BUFFER_BYTES) file.writeRun();
    }
    records += batch.count;
  }

  // Once a writer has spilled, Spark counts its last run as a spill on disk too.
  const hasSpilled = budget !== undefined && file.runs.length > 0;
  const lastRun = file.spill();
  if (hasSpilled) task.metrics.diskSpilled += lastRun;
  task.addPeak(undefined, budget?.peak ?? 0);
  budget?.close();
  holdFiles(0);
  const commonest = sample?.commonest;
  if (commonest) task.journal.record({ Event: "spillway.CommonestKey", ...commonest });
  return file.finish(records, dataSize);
}

/** Returns the size of the rows. Their partitions start at `firstId` in `ids`. */
function distribute(
  rows: Rows,
  from: number,
  to: number,
  ids: Int32Array,
  firstId: number,
  file: MapWriter<RowStream>,
): number {
  let bytes = 0;
  for (let row = from; row < to; row++) {
    file.streamOf(ids[firstId + row]).addRow(rows, row);
    bytes += rows.lengths[row];
  }
  return bytes;
}

/** Round robin deals rows by position, so a retried task must see them in the same order. This sort is in no plan. */
function* inContentOrder(input: Batches, columns: readonly Attribute[], task: TaskContext): Batches {
  const owner = { name: "the sort before round robin" };
  const sorter = new ExternalSorter(task, owner, typesOf(columns), new ContentOrder(), sortShape(task.settings));
  for (const batch of input) sorter.insert(batch);
  yield* sorter.sorted();
}

/** Frame buffers that this thread's earlier map tasks have finished with. */
const spareSinks: ByteSink[] = [];
const MAX_SPARE_SINKS = 512;
const MAX_SPARE_SINK_BYTES = MiB / 16;

class RowStream extends FrameBuilder {
  override endStream(): void {
    super.endStream();
    if (spareSinks.length < MAX_SPARE_SINKS && this.raw.bytes.length <= MAX_SPARE_SINK_BYTES) spareSinks.push(this.raw);
  }
}
