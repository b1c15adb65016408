import { sum } from "../../../core/common/units.js";
import { type Batch, ColumnStore, columnsOf } from "../../../core/data/batch.js";
import { shareable, zeroed } from "../../../core/data/bytes.js";
import { hasNull, type KeyIndex } from "../../../core/data/key-lookup.js";
import { KeyTable } from "../../../core/data/key-table.js";
import { RowPicker } from "../../../core/data/picking.js";
import { rowBytes } from "../../../core/data/rows.js";
import { isIntegral, widthOf } from "../../../core/data/types.js";
import { NO_INDEXES, type Vector, withRoom } from "../../../core/data/vector.js";
import { type Attribute, type Expression, typesOf } from "../../../core/plan/expressions.js";
import { compileProjection, type KeyedRows, withKeys } from "../../../expressions/codegen/index.js";
import type { RelationBudget } from "../../../memory/budgets/hash-join.js";
import { Headroom } from "../../../memory/real/headroom.js";
import { denseIndexOf, rangeOf } from "./dense-index.js";
import { NO_ROW } from "./matcher.js";

/** A join's build side, whole and in memory. A nested loop's has no keys. */
export interface Relation {
  readonly rows: Batch;
  readonly index: KeyIndex;
  /** Unless it is empty, a quicker way to the same ids. */
  readonly dense: Int32Array;
  /** For each key id its latest row, and for each row the one before with that key. */
  readonly heads: Int32Array;
  readonly next: Int32Array;
  readonly sawNullKey: boolean;
}

export interface BuildOptions {
  readonly keys: readonly Expression[];
  readonly columns: readonly Attribute[];
  /** Null keys match nothing, so their rows are dropped unless an outer join will want them. */
  readonly keepsNullKeys: boolean;
  /** Known for a broadcast. */
  readonly rowCount?: number;
  readonly budget: RelationBudget;
  /** A task's. A broadcast makes room by its `rowCount`, in memory that the executor's threads can read as it is. */
  readonly headroom?: Headroom;
}

/** Spark packs integer keys of up to 8 bytes in all into one long, and has a map of its own for them. */
export function packsIntoLong(keys: readonly Expression[]): boolean {
  return keys.every(({ type }) => isIntegral(type)) && sum(typesOf(keys).map(widthOf)) <= 8;
}

/** Loads the rows, asking the budget for what Spark's map would take. Nothing here can spill. */
export function buildRelation(input: Iterable<Batch>, options: BuildOptions, partition: number): Relation {
  const builder = new RelationBuilder(options);
  for (const keyed of withKeys(input, compileProjection(options.keys, options.columns, partition)))
    builder.insert(keyed);
  return builder.finish();
}

class RelationBuilder {
  private readonly table: KeyTable;
  private readonly rows: ColumnStore;
  private readonly headroom: Headroom;
  private readonly rowPicker = new RowPicker();
  private readonly keyPicker = new RowPicker();
  private heads = NO_INDEXES;
  private next = NO_INDEXES;
  private ids = NO_INDEXES;
  private picks = NO_INDEXES;
  private sawNullKey = false;

  constructor(private readonly options: BuildOptions) {
    const { keys, columns, rowCount, headroom } = options;
    this.headroom = headroom ?? new Headroom("", (bytes) => (1.1 * bytes * (rowCount ?? 0)) / this.rows.count);
    this.table = new KeyTable(typesOf(keys), rowCount, headroom ? zeroed : shareable);
    this.rows = new ColumnStore(typesOf(columns));
  }

  insert(arrived: KeyedRows): void {
    const width = this.options.keys.length;
    let batch = arrived.rows;
    let keys = columnsOf(arrived.keys, width);
    if (keys.some((key) => key.hasNulls)) {
      const count = this.pickKeyed(keys, batch.count);
      this.sawNullKey ||= count < batch.count;
      if (!this.options.keepsNullKeys) {
        batch = this.rowPicker.pick(arrived.rows, this.picks, count);
        keys = columnsOf(this.keyPicker.pick(arrived.keys, this.picks, count), width);
      }
    }
    const knownKeys = this.table.size;
    this.ids = withRoom(this.ids, batch.count);
    this.table.assign(keys, 0, batch.count, this.ids);
    this.link(keys, columnsOf(batch, this.options.columns.length), batch.count, knownKeys);
    this.rows.append(batch);
    this.headroom.follow(this.table.bytes + this.rows.bytes, (times, allocate) => {
      this.table.enlarge(times, allocate);
      this.rows.enlarge(times, allocate);
    });
  }

  finish(): Relation {
    const { table, rows, heads, next, sawNullKey } = this;
    const [least, greatest] = rangeOf(table.keys, table.size);
    this.options.budget.finish(greatest - least);
    const dense = denseIndexOf(table.keys, table.size, least, greatest);
    return {
      rows,
      index: table,
      dense,
      heads: heads.subarray(0, table.size),
      next: next.subarray(0, rows.count),
      sawNullKey,
    };
  }

  private pickKeyed(keys: readonly Vector[], rows: number): number {
    this.picks = withRoom(this.picks, rows);
    let count = 0;
    for (let row = 0; row < rows; row++) if (!hasNull(keys, row)) this.picks[count++] = row;
    return count;
  }

  private link(keys: readonly Vector[], columns: readonly Vector[], count: number, knownKeys: number): void {
    const before = this.rows.count;
    this.heads = withRoom(this.heads, this.table.size).fill(NO_ROW, knownKeys, this.table.size);
    this.next = withRoom(this.next, before + count);
    const { heads, next, ids } = this;
    const { budget } = this.options;
    for (let row = 0; row < count; row++) {
      budget.admit(rowBytes(columns, row) + (budget.hasLongKeys ? 0 : rowBytes(keys, row)), heads[ids[row]] === NO_ROW);
      next[before + row] = heads[ids[row]];
      heads[ids[row]] = before + row;
    }
  }
}
