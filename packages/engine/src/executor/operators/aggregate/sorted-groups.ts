import { type Batch, type Batches, ColumnStore, columnsOf } from "../../../core/data/batch.js";
import { Changes } from "../../../core/data/changes.js";
import { sameKey } from "../../../core/data/key-lookup.js";
import { NO_INDEXES, rowNumbers, type Vector, withRoom } from "../../../core/data/vector.js";
import type { Accumulator } from "../../../expressions/codegen/index.js";
import type { Grouping } from "./grouping.js";

/** Aggregates rows that arrive sorted by key. A group is finished as soon as another begins, so few are ever held. */
export class SortedGroups {
  private keys: ColumnStore;
  private spare: ColumnStore;
  private groupOf = NO_INDEXES;
  private readonly changes = new Changes();
  private readonly accumulator: Accumulator;

  constructor(private readonly grouping: Grouping) {
    this.keys = new ColumnStore(grouping.shape.keyTypes);
    this.spare = new ColumnStore(grouping.shape.keyTypes);
    this.accumulator = grouping.newAccumulator();
  }

  /** `values` are rows of the operator's input to `update` with, or spilled buffers to `merge`. */
  add(keys: readonly Vector[], values: Batch, how: "update" | "merge", from = 0, to = values.count): void {
    if (from === to) return;
    this.groupOf = withRoom(this.groupOf, to);
    const { groupOf } = this;
    const { vectors } = this.keys;
    let last = this.keys.count - 1;
    for (const vector of vectors) vector.grow(last + 1 + to - from);
    const begins = this.changes.find(keys, from, to);
    begins[from] = Number(last < 0 || !sameKey(keys, from, vectors, last));
    for (let row = from; row < to; row++) {
      if (begins[row] === 1) {
        last++;
        for (let key = 0; key < keys.length; key++) vectors[key].copyValue(last, keys[key], row);
      }
      groupOf[row] = last;
    }
    this.keys.count = last + 1;
    this.accumulator.open(last + 1);
    this.accumulator[how](values, groupOf, from, to);
    this.grouping.chargeObjects(this.accumulator, vectors, last);
  }

  /** Adds rows that are keys followed by values. */
  addKeyed(rows: Batch, how: "update" | "merge", from = 0, to = rows.count): void {
    this.add(columnsOf(rows, this.keys.vectors.length), this.grouping.afterKeys(rows), how, from, to);
  }

  /** Gives every group but the last, which more rows may follow. */
  *finished(): Batches {
    const last = this.keys.count - 1;
    if (last < 1) return;
    yield* this.grouping.rowsOf(this.keys, this.accumulator, rowNumbers(0, last), "output");
    this.spare.clear();
    this.spare.append(this.keys, last);
    [this.keys, this.spare] = [this.spare, this.keys];
    this.accumulator.keep(Int32Array.of(last), 1);
  }

  *all(): Batches {
    yield* this.grouping.rowsOf(this.keys, this.accumulator, rowNumbers(0, this.keys.count), "output");
    this.grouping.chargeObjects(undefined);
  }
}

export function* sortAggregate(grouping: Grouping, input: Batches): Batches {
  const groups = new SortedGroups(grouping);
  for (const batch of input) {
    groups.add(grouping.keysOf(batch), batch, "update");
    yield* groups.finished();
  }
  yield* groups.all();
}

/** Without keys there is one group, even for no rows, and no map. */
export function* wholeAggregate(grouping: Grouping, input: Batches): Batches {
  const accumulator = grouping.newAccumulator();
  let zeros = NO_INDEXES;
  accumulator.open(1);
  for (const batch of input) {
    zeros = withRoom(zeros, batch.count);
    accumulator.update(batch, zeros, 0, batch.count);
    grouping.chargeObjects(accumulator);
  }
  yield accumulator.output(Int32Array.of(0), 1);
  grouping.chargeObjects(undefined);
}
