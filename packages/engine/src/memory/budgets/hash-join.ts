import { formatCount } from "../../core/common/units.js";
import { hashBuildOutOfMemory } from "../failures.js";
import { ON_HEAP } from "../ledger.js";
import type { Account } from "../task-memory.js";
import { BytesMapBudget, LongMapBudget } from "./maps.js";
import type { BudgetedTask } from "./task.js";

/**
 * A hash join's build side: Spark's HashedRelation. It cannot spill, so a refusal is the end of the query. Keys that fit
 * a long get a map of their own, which holds no copy of them.
 */
export class RelationBudget {
  private readonly map: LongMapBudget | BytesMapBudget;
  private rows = 0;

  /**
   * `outOfMemory` makes the error for a refusal; the map for long keys also tells it what it had asked for. A broadcast
   * knows its `rowCount`, and sizes its map for it.
   */
  constructor(
    account: Account,
    readonly hasLongKeys: boolean,
    private readonly outOfMemory: (rows: number, request?: number) => Error,
    rowCount = 64,
  ) {
    this.map = hasLongKeys
      ? new LongMapBudget(account, rowCount)
      : new BytesMapBudget(account, Math.floor(1.5 * rowCount + 1));
  }

  /** A shuffled hash join keeps its map in execution memory until the task ends. The one for longs is never off-heap. */
  static inTask({ memory }: BudgetedTask, name: string, hasLongKeys: boolean): RelationBudget {
    const account = memory.reserve(name, undefined, hasLongKeys ? ON_HEAP : undefined);
    return new RelationBudget(account, hasLongKeys, (rows, bytes) => {
      const request = bytes === undefined ? undefined : { bytes, obtained: account.obtained };
      return hashBuildOutOfMemory(request, formatCount(rows), memory.report());
    });
  }

  /** `bytes` is the size of the row and, unless the keys are longs, of its key. */
  admit(bytes: number, isNewKey: boolean): void {
    if (!this.map.admit(bytes, isNewKey)) throw this.refusal();
    this.rows++;
  }

  admitAlike(count: number, bytes: number, areNewKeys: boolean): void {
    const admitted = this.map.admitAlike(count, bytes, areNewKeys);
    this.rows += admitted;
    if (admitted < count) throw this.refusal();
  }

  /** `keyRange` is the distance from the least long key to the greatest. */
  finish(keyRange: number): void {
    if (this.map instanceof LongMapBudget) this.map.finish(keyRange);
  }

  private refusal(): Error {
    return this.outOfMemory(this.rows, "refused" in this.map ? this.map.refused : undefined);
  }
}
