import { type Batch, type Batches, batchOf, columnsOf, sideBySide } from "../../../core/data/batch.js";
import { KeyTable } from "../../../core/data/key-table.js";
import { RowPicker } from "../../../core/data/picking.js";
import type { DataType } from "../../../core/data/types.js";
import { NO_INDEXES, rowNumbers, withRoom } from "../../../core/data/vector.js";
import { typesOf } from "../../../core/plan/expressions.js";
import { keyValueShape } from "../../../memory/budgets/shapes.js";
import { ExternalSorter } from "../../sort/external-sorter.js";
import { FieldOrder, fitsPrefix } from "../../sort/row-order.js";
import type { Grouping } from "./grouping.js";
import { SortedGroups } from "./sorted-groups.js";

/**
 * For functions whose buffers are objects, such as collect_list. Those are untracked, and the only guard is a count of
 * groups: at 128 it gives up hashing and sorts. A few huge groups never reach that, and exhaust the heap unspilled.
 */
export function* objectAggregate(grouping: Grouping, input: Batches): Batches {
  const { node, shape, task } = grouping;
  const threshold = task.settings["spark.sql.objectHashAggregate.sortBased.fallbackThreshold"];
  const table = new KeyTable(shape.keyTypes);
  const accumulator = grouping.newAccumulator();
  let groupOf = NO_INDEXES;
  let sorters: { readonly buffers: ExternalSorter; readonly rows: ExternalSorter } | undefined;

  for (const batch of input) {
    const keys = grouping.keysOf(batch);
    let hashed = 0;
    if (!sorters) {
      let end = table.size < threshold ? batch.count : 0;
      groupOf = withRoom(groupOf, batch.count);
      table.assign(keys, 0, end, groupOf, (rows, count) => {
        const room = threshold - table.size;
        if (room > 0 && room <= count) end = rows[room - 1] + 1;
        return Math.min(room, count);
      });
      hashed = end;
      accumulator.open(table.size);
      accumulator.update(batch, groupOf, 0, hashed);
      grouping.chargeObjects(accumulator, keys, Math.max(0, hashed - 1));
      if (hashed === batch.count) continue;

      const buffers = keyedSorter(grouping, shape.bufferTypes);
      for (const rows of grouping.rowsOf(table.store, accumulator, rowNumbers(0, table.size), "buffers"))
        buffers.insert(rows);
      buffers.endInput();
      accumulator.keep(NO_INDEXES, 0);
      grouping.chargeObjects(undefined);
      sorters = { buffers, rows: keyedSorter(grouping, typesOf(node.input.output)) };
    }
    sorters.rows.insert(
      new RowPicker().range(sideBySide(batchOf(keys, batch.count), keys.length, batch), hashed, batch.count),
    );
  }

  if (sorters) return yield* mergeSorted(grouping, sorters.rows.sorted(), sorters.buffers.sorted());
  yield* grouping.rowsOf(table.store, accumulator, rowNumbers(0, table.size), "output");
  grouping.chargeObjects(undefined);
}

function keyedSorter({ task, owner, shape }: Grouping, valueTypes: readonly DataType[]): ExternalSorter {
  const types = [...shape.keyTypes, ...valueTypes];
  const order = new FieldOrder(shape.keyFields, types.length);
  return new ExternalSorter(task, owner, types, order, keyValueShape(task.settings, fitsPrefix(shape.keyTypes)));
}

/** In each group the sorted rows come first and the early buffer last, which is why a list's order can surprise. */
function* mergeSorted(grouping: Grouping, rows: Batches, buffers: Batches): Batches {
  const { keyOrder, keyTypes } = grouping.shape;
  const groups = new SortedGroups(grouping);
  let batch = rows.next().value;
  let from = 0;

  /** Adds rows until one is above the given key, or with none, to the end. */
  function* addRowsThrough(buffer?: Batch, index = 0): Batches {
    for (; batch; batch = rows.next().value, from = 0) {
      const keys = columnsOf(batch, keyTypes.length);
      const to = buffer
        ? keyOrder.firstAbove(keys, from, batch.count, columnsOf(buffer, keys.length), index)
        : batch.count;
      groups.addKeyed(batch, "update", from, to);
      from = to;
      if (to < batch.count) return;
      yield* groups.finished();
    }
  }

  for (const early of buffers) {
    for (let index = 0; index < early.count; index++) {
      yield* addRowsThrough(early, index);
      groups.addKeyed(early, "merge", index, index + 1);
    }
  }
  yield* addRowsThrough();
  yield* groups.all();
}
