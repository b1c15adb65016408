import type { Settings } from "../../../core/config/settings.js";
import { hasNull } from "../../../core/data/key-lookup.js";
import { type DataType, layoutOf } from "../../../core/data/types.js";
import type { Vector } from "../../../core/data/vector.js";
import type { AggregateExec } from "../../../core/plan/physical.js";
import { FastMapBudget } from "../../../memory/budgets/aggregate.js";
import { fitsGeneratedCode } from "../generated-code.js";
import type { Grouping } from "./grouping.js";

const GOLDEN = 0x9e3779b9 | 0;

function fold(hash: number, value: number): number {
  return ((hash ^ GOLDEN) + value + (hash << 6) + (hash >>> 2)) | 0;
}

function isFixedWidth(type: DataType): boolean {
  return layoutOf(type) !== "slice";
}

/**
 * Spark's small map in front of a partial aggregate's main one, whose groups come out first. One table serves us for
 * both, so this class only answers which new groups the small map would have taken: it turns away a key that finds its
 * bucket and the next one in use.
 */
export class FastMap {
  /** The ids of the groups that it took, ascending. */
  groups: number[] = [];
  readonly budget: FastMapBudget;
  /** A bit for each bucket. */
  private occupied = new Uint8Array(0);

  static isEligible({ node, shape }: Grouping, settings: Settings): boolean {
    const isPartial = (step: AggregateExec["steps"][number]): boolean => step.mode.startsWith("Partial");
    return (
      settings["spark.sql.codegen.aggregate.map.twolevel.enabled"] &&
      (!settings["spark.sql.codegen.aggregate.map.twolevel.partialOnly"] || node.steps.every(isPartial)) &&
      fitsGeneratedCode(node, settings) &&
      shape.keyTypes.every((type) => isFixedWidth(type) || type.kind === "string" || type.kind === "decimal") &&
      shape.bufferTypes.every(isFixedWidth)
    );
  }

  constructor(grouping: Grouping) {
    const { task, shape, owner } = grouping;
    const isUsed = FastMap.isEligible(grouping, task.settings);
    this.budget = new FastMapBudget(task, owner, isUsed, shape.keyTypes.every(isFixedWidth));
  }

  admit(keys: readonly Vector[], row: number, group: number, keyAndValueBytes: number): boolean {
    if (this.budget.isFull || hasNull(keys, row)) return false;
    const mask = 2 * this.budget.capacity - 1;
    if (this.groups.length === 0) this.occupied = new Uint8Array((mask + 1) >> 3);
    const { occupied } = this;
    let bucket = hashOf(keys, row) & mask;
    if (occupied[bucket >> 3] & (1 << (bucket & 7))) bucket = (bucket + 1) & mask;
    if (occupied[bucket >> 3] & (1 << (bucket & 7))) return false;
    if (!this.budget.admit(keyAndValueBytes)) return false;
    occupied[bucket >> 3] |= 1 << (bucket & 7);
    this.groups.push(group);
    return true;
  }
}

/** The low word of Spark's 64-bit hash, which is all that picks a bucket for up to seven keys. */
function hashOf(keys: readonly Vector[], row: number): number {
  let hash = 0;
  for (const { words, bytes, holdsSlices } of keys) {
    let value = words[2 * row];
    if (holdsSlices) {
      const end = words[2 * row + 1] + value;
      value = 0;
      for (let at = words[2 * row + 1]; at < end; at++) value = fold(value, bytes.view.getInt8(at));
    }
    hash = fold(hash, value);
  }
  return hash;
}
