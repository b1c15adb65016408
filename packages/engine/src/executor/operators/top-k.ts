import {
  BATCH_ROWS,
  type Batch,
  type Batches,
  ColumnStore,
  columnsOf,
  PIECE_BYTES,
  sideBySide,
} from "../../core/data/batch.js";
import { RowPicker } from "../../core/data/picking.js";
import { NO_INDEXES, rowNumbers, type Vector, withRoom } from "../../core/data/vector.js";
import { typesOf } from "../../core/plan/expressions.js";
import type { TakeOrderedAndProjectExec } from "../../core/plan/physical.js";
import { compileProjection, withKeys } from "../../expressions/codegen/index.js";
import type { HeapUse } from "../../memory/untracked.js";
import { ColumnOrder, keysOf, leadingFields } from "../sort/column-order.js";
import { listedBytes } from "../sort/row-buffer.js";
import type { TaskContext } from "../task/task-context.js";

const BEST_ROWS: HeapUse = {
  name: "the best rows of ORDER BY with LIMIT",
  advice: ["Lower the limit, or set spark.sql.execution.topKSortFallbackThreshold below it to get a sort that spills."],
};

/** The first `limit` rows in order. Candidates pile up beyond that, and now and then the worst are dropped. */
export function* topK(
  node: TakeOrderedAndProjectExec,
  input: Iterable<Batch>,
  partition: number,
  task?: TaskContext,
): Batches {
  const {
    limit,
    input: { output },
  } = node;
  const keyExpressions = keysOf(node.order);
  const projection = compileProjection(keyExpressions, output, partition);
  const order = new ColumnOrder(leadingFields(node.order));
  const types = typesOf([...keyExpressions, ...output]);
  const holdHeap = task?.heap.open(BEST_ROWS);
  const picker = new RowPicker();
  const best = new ColumnStore(types);
  let picks = NO_INDEXES;
  /** The row to beat, once there are enough. */
  let worst: number | undefined;

  const ranked = (): Int32Array => order.sort(best.vectors, rowNumbers(0, best.count)).subarray(0, limit);
  const cutBack = (): void => {
    const kept = ranked();
    const last = kept[limit - 1];
    best.keep(kept.sort());
    worst = kept.indexOf(last);
  };
  const pickBetter = (keys: readonly Vector[], rows: number): number => {
    let count = 0;
    for (let row = 0; row < rows; row++) {
      if (worst === undefined || order.compare(keys, row, best.vectors, worst) < 0) picks[count++] = row;
    }
    return count;
  };

  if (limit === 0) return;
  for (const { rows: batch, keys } of withKeys(input, projection)) {
    picks = withRoom(picks, batch.count);
    const count = pickBetter(columnsOf(keys, keyExpressions.length), batch.count);
    if (count === 0) continue;
    best.append(picker.pick(sideBySide(keys, keyExpressions.length, batch), picks, count));
    const bytes = listedBytes(best);
    // Spark's heap has the best rows alone.
    holdHeap?.(Math.ceil(bytes * Math.min(1, limit / best.count)));
    if (best.count >= limit + (bytes > PIECE_BYTES ? limit / 4 : Math.max(limit, BATCH_ROWS / 2))) cutBack();
  }
  const values: Batch = {
    count: best.count,
    column: (ordinal) => best.column(keyExpressions.length + ordinal),
    rows: undefined,
  };
  const resultPicker = new RowPicker();
  for (let rows = ranked(); rows.length > 0; rows = rows.subarray(BATCH_ROWS))
    yield resultPicker.pick(values, rows, Math.min(BATCH_ROWS, rows.length));
  holdHeap?.(0);
}
