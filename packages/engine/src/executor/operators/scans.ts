import { BATCH_ROWS, type Batches, batchOf } from "../../core/data/batch.js";
import type { Bytes } from "../../core/data/bytes.js";
import { LONG } from "../../core/data/types.js";
import { Vector } from "../../core/data/vector.js";
import { highWord, lowWord } from "../../core/data/whole.js";
import { typesOf } from "../../core/plan/expressions.js";
import type { FilePiece } from "../../core/plan/files.js";
import type { FileScanExec, InMemoryTableScanExec, RangeExec } from "../../core/plan/physical.js";
import { formatNamed } from "../../formats/index.js";
import { type Bounds, mayMatch } from "../../formats/skipping.js";
import {
  chargeOfBatch,
  chargeOfList,
  columnsLoader,
  decodeBatches,
  encodeBatches,
  statisticsOfBatch,
} from "../../memory/cache/cached-batch.js";
import type { Elements } from "../../memory/storage/block-manager.js";
import { COLUMN_BUILDERS, columnBuilderBytes } from "../../memory/working-buffers.js";
import type { TaskContext } from "../task/task-context.js";

export function* scanRange(node: RangeExec, partition: number, task: TaskContext): Batches {
  const [start, end, step, slices] = [node.start, node.end, node.step, node.slices].map(BigInt);
  const total = (end - start + step - (step > 0n ? 1n : -1n)) / step;
  const positionOf = (slice: number): bigint => (total > 0n ? (BigInt(slice) * total) / slices : 0n);
  const ids = new Vector(LONG);
  const last = positionOf(partition + 1);
  for (let position = positionOf(partition); position < last; position += BigInt(BATCH_ROWS)) {
    const count = Math.min(BATCH_ROWS, Number(last - position));
    fillSteps(ids.reset(count).words, count, start + position * step, step);
    task.metrics.recordsRead += count;
    yield batchOf([ids], count);
  }
}

function fillSteps(words: Int32Array, count: number, first: bigint, step: bigint): void {
  const [stepLow, stepHigh] = [lowWord(step), highWord(step)];
  let [low, high] = [lowWord(first), highWord(first)];
  /* unroll */ for (let row = 0; row < count; row++) {
    words[2 * row] = low;
    words[2 * row + 1] = high;
    const next = (low + stepLow) | 0;
    high = (high + stepHigh + (next >>> 0 < low >>> 0 ? 1 : 0)) | 0;
    low = next;
  }
}

export function* scanFiles(node: FileScanExec, pieces: readonly FilePiece[], task: TaskContext): Batches {
  const { source, output, filters } = node;
  for (const batch of formatNamed(source.format).read(source, pieces, output, filters, task.settings, task.metrics)) {
    task.metrics.recordsRead += batch.count;
    yield batch;
  }
}

/**
 * Reads a partition from the cache, or computes it, tries to keep it, and then reads it. Spark fetches or builds the
 * block before the operators above it take any memory. Hence this is no generator.
 */
export function scanCache(
  node: InMemoryTableScanExec,
  partition: number,
  compute: () => Batches,
  task: TaskContext,
): Batches {
  const { cacheId, level } = node;
  const types = typesOf(node.cached.output);
  let wasComputed = false;
  function* build(): Elements {
    const size = { rawBytes: 0, rows: 0 };
    wasComputed = true;
    const holdBuilders = task.heap.open(COLUMN_BUILDERS);
    holdBuilders(columnBuilderBytes(types, task.settings, task.heap.size));
    yield* encodeBatches(compute(), types, level, task.settings, size);
    holdBuilders(0);
    task.cachedPartitions.push({ cacheId, partition, ...size });
  }
  const filters = task.settings["spark.sql.inMemoryColumnarStorage.partitionPruning"] ? node.filters : [];
  function mayPass(batch: Bytes): boolean {
    const statistics = statisticsOfBatch(batch, types.length);
    const boundsOf = (_: string, id: number): Bounds =>
      statistics[node.ordinals[node.output.findIndex((column) => column.id === id)]];
    return filters.every((filter) => mayMatch(filter, boundsOf));
  }
  function* counted(elements: Elements): Elements {
    for (const element of elements) {
      if (!wasComputed) {
        task.metrics.bytesRead += chargeOfBatch(element);
        task.metrics.recordsRead++; // To Spark, a cached batch is one record.
      }
      if (filters.length === 0 || mayPass(element)) yield element;
    }
  }
  const sizeOfList = (batches: number): number => chargeOfList(batches, types, level);
  const loadParts = columnsLoader(types.length, node.ordinals);
  const block = { dataset: cacheId, partition, level, sizeOfElement: chargeOfBatch, sizeOfList, loadParts };
  return decodeBatches(counted(started(task.blocks.getOrCompute(block, build), task)), types, node.ordinals);
}

/** The same elements, of which the first has been asked for already. */
function started(elements: Elements, task: TaskContext): Elements {
  const first = elements.next();
  const close = task.untilEnd(() => void elements.return());
  function* all(): Elements {
    try {
      if (!first.done) yield first.value;
      yield* elements;
    } finally {
      close();
    }
  }
  return all();
}
