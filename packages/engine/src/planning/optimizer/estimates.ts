/** How large a plan's output is thought to be. As in Spark without column statistics, a filter is taken to drop nothing. */

import { memoize } from "../../core/common/memoize.js";
import { sum } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import { type DataType, MAX_LONG_PRECISION, widthOf } from "../../core/data/types.js";
import { hasSubquery } from "../../core/plan/expressions.js";
import { isRowSelection, type Join, type LogicalPlan, outputOf, type Range } from "../../core/plan/logical.js";
import type { PhysicalPlan } from "../../core/plan/physical.js";
import { conjunctsOf } from "../../core/plan/predicates.js";
import { childrenOf } from "../../core/plan/tree.js";
import { filesPassing, readsFolders } from "../../formats/finding/pruning.js";
import { joinKeysOf } from "./join-keys.js";
import { isUniqueOn } from "./unique-keys.js";

export interface Statistics {
  readonly size: bigint;
  readonly rows?: bigint;
  /** Whether a finished stage reported it. */
  readonly measured?: boolean;
}

/** A part of the plan that adaptive execution has begun to run. Rules and the planner treat it as a leaf. */
export interface StartedPart {
  readonly physical: PhysicalPlan;
  /** What its topmost stage gave, once that has finished. */
  readonly result?: { readonly size: number; readonly rows: number };
  /** Known when nothing above that stage can drop every row, or make one. */
  readonly isEmpty?: boolean;
  /** Known when it is just a finished shuffle. */
  readonly partitionSizes?: readonly number[];
}

function defaultSize(type: DataType): number {
  switch (type.kind) {
    case "string":
      return 20;
    case "binary":
      return 100;
    case "decimal":
      return type.precision <= MAX_LONG_PRECISION ? 8 : 16;
    case "array":
      return defaultSize(type.element);
    case "map":
      return defaultSize(type.key) + defaultSize(type.value);
    case "struct":
      return sum(type.fields.map((field) => defaultSize(field.type)));
    default:
      return widthOf(type);
  }
}

function rowWidth(plan: LogicalPlan): bigint {
  return BigInt(8 + sum(outputOf(plan).map((column) => defaultSize(column.type))));
}

export function rangeLength(range: Pick<Range, "start" | "end" | "step">): bigint {
  const [span, step] = [BigInt(range.end) - BigInt(range.start), BigInt(range.step)];
  return span > 0n === step > 0n && span !== 0n ? (span + step - (step > 0n ? 1n : -1n)) / step : 0n;
}

function atLeastOne(size: bigint): bigint {
  return size > 0n ? size : 1n;
}

/** So large that it is never broadcast, unless a hint or AQE says so. */
export const UNKNOWN_SIZE = 2n ** 63n - 1n;

export class Estimates {
  constructor(
    private readonly settings: Settings,
    readonly started: ReadonlyMap<LogicalPlan, StartedPart> = new Map(),
  ) {}

  readonly statistics = memoize((plan: LogicalPlan): Statistics => {
    const result = this.started.get(plan)?.result;
    return result ? { size: BigInt(result.size), rows: BigInt(result.rows), measured: true } : this.estimate(plan);
  });

  /** A bound that is certain, unlike the statistics. Infinity if there is none. */
  readonly maxRows = memoize((plan: LogicalPlan): number => this.started.get(plan)?.result?.rows ?? this.bound(plan));

  maxRowsPerPartition(plan: LogicalPlan): number {
    if (plan.kind === "LocalLimit") return Math.min(plan.limit, this.maxRowsPerPartition(plan.input));
    if (plan.kind === "Project" || plan.kind === "Filter") return this.maxRowsPerPartition(plan.input);
    return plan.kind === "Range" && plan.slices ? Math.ceil(this.maxRows(plan) / plan.slices) : this.maxRows(plan);
  }

  private estimate(plan: LogicalPlan): Statistics {
    const ofRows = (rows: bigint): Statistics => ({ size: rowWidth(plan) * rows, rows });
    const scaled = (input: LogicalPlan): bigint =>
      atLeastOne((this.statistics(input).size * rowWidth(plan)) / rowWidth(input));
    switch (plan.kind) {
      case "Range":
        return { size: 8n * rangeLength(plan), rows: rangeLength(plan) };
      case "LocalRelation":
        return ofRows(BigInt(plan.rows.length));
      case "OneRowRelation":
        return { size: 1n };
      case "LogicalRDD":
        return { size: UNKNOWN_SIZE };
      case "Filter": {
        // A filter on a table's partition columns leaves the sizes of their files, whether or not it was analyzed.
        const { input } = plan;
        if (input.kind !== "FileRelation" || !input.source.table?.name) return { size: this.statistics(input).size };
        const filters = conjunctsOf(plan.condition).filter(
          (term) => readsFolders(term, input.source) && !hasSubquery(term),
        );
        const source = { ...input.source, table: undefined, files: filesPassing(input.source, filters) };
        return { size: this.statistics(filters.length > 0 ? { ...input, source } : input).size };
      }
      case "FileRelation": {
        if (plan.source.table?.hasSize === false) return { size: UNKNOWN_SIZE };
        const bytes = sum(plan.source.files.map((file) => file.length));
        return { size: BigInt(Math.floor(bytes * this.settings["spark.sql.sources.fileCompressionFactor"])) };
      }
      case "InMemoryRelation":
        return { size: plan.sizeInBytes, rows: plan.rowCount };
      case "Aggregate":
        return plan.keys.length === 0 ? ofRows(1n) : { size: scaled(plan.input) };
      case "Project":
      case "Window":
        return { size: scaled(plan.input) };
      case "Expand":
        return { size: scaled(plan.input) * BigInt(plan.projections.length) };
      case "GlobalLimit": {
        const { rows = BigInt(plan.limit) } = this.statistics(plan.input);
        const limited = ofRows(rows < plan.limit ? rows : BigInt(plan.limit));
        return { ...limited, size: atLeastOne(limited.size) };
      }
      case "Sample": {
        const size = Math.min(Number.MAX_VALUE, Number(this.statistics(plan.input).size) * plan.fraction);
        return { size: atLeastOne(BigInt(Math.ceil(size || 0))) };
      }
      case "Union":
        return { size: plan.inputs.reduce((total, input) => total + this.statistics(input).size, 0n) };
      case "Join":
        return this.estimateJoin(plan);
      case "Generate":
      case "Python":
      case "WindowGroupLimit":
        return { size: this.statistics(plan.input).size };
      case "Hint":
      case "Sort":
      case "LocalLimit":
      case "Repartition":
      case "RepartitionByExpression":
      case "Rebalance":
        return this.statistics(plan.input);
    }
  }

  private estimateJoin(join: Join): Statistics {
    const [left, right] = [this.statistics(join.left), this.statistics(join.right)];
    if (join.joinType === "LeftSemi" || join.joinType === "LeftAnti") return left;
    const { leftKeys, rightKeys } = joinKeysOf(join);
    const cannotMultiply =
      join.joinType !== "Existence" &&
      (isUniqueOn(join.left, leftKeys, this.started) || isUniqueOn(join.right, rightKeys, this.started));
    return { size: cannotMultiply ? left.size + right.size : atLeastOne(left.size) * atLeastOne(right.size) };
  }

  private bound(plan: LogicalPlan): number {
    const inputs = childrenOf(plan).map(this.maxRows);
    if (plan.kind === "GlobalLimit") return Math.min(plan.limit, inputs[0]);
    if (isRowSelection(plan)) return inputs[0];
    switch (plan.kind) {
      case "Range":
        return Number(rangeLength(plan));
      case "LocalRelation":
        return plan.rows.length;
      case "OneRowRelation":
        return 1;
      case "FileRelation":
      case "LogicalRDD":
      case "InMemoryRelation":
      case "Generate":
      case "Python":
      case "Expand":
        return Infinity;
      case "Sample":
        return plan.withReplacement ? Infinity : inputs[0];
      case "Aggregate":
        return plan.keys.length === 0 ? 1 : inputs[0];
      case "Join": {
        const [left, right] = inputs;
        if (["LeftSemi", "LeftAnti", "Existence", "LeftSingle"].includes(plan.joinType)) return left;
        return Math.max(Math.max(1, left) * Math.max(1, right), plan.joinType === "FullOuter" ? left + right : 0);
      }
      case "Project":
      case "Window":
      case "Union":
        return sum(inputs);
    }
  }
}
