/** Logical plans: what a query computes. Every node is resolved, immutable plain data. */

import type { Datum } from "../data/datum.js";
import type { Whole } from "../data/whole.js";
import {
  type Alias,
  type Attribute,
  type Call,
  type Expression,
  type NamedExpression,
  type SortOrder,
  toAttribute,
} from "./expressions.js";
import type { FileSource } from "./files.js";
import type { PhysicalPlan } from "./physical.js";
import type { PYTHON_OPERATORS, PythonForm } from "./python.js";
import type { StorageLevel } from "./storage-level.js";

interface Leaf {
  readonly output: readonly Attribute[];
}
interface Unary {
  readonly input: LogicalPlan;
}

export interface Range extends Leaf {
  readonly kind: "Range";
  readonly start: Whole;
  readonly end: Whole;
  readonly step: Whole;
  readonly slices?: number;
}
export interface LocalRelation extends Leaf {
  readonly kind: "LocalRelation";
  readonly rows: readonly (readonly Datum[])[];
  /** Set in the step of a recursive table, which gets its rows anew for each round. */
  readonly loopId?: number;
  /** Set if AQE found that a part of the plan gives no rows. Plans still show that part, since some of it has run. */
  readonly replaced?: Replaced;
}
export interface Replaced {
  readonly plan: LogicalPlan;
  readonly started: ReadonlyMap<LogicalPlan, { readonly physical: PhysicalPlan }>;
}
/** What a SELECT without FROM reads. */
export interface OneRowRelation extends Leaf {
  readonly kind: "OneRowRelation";
}
export interface FileRelation extends Leaf {
  readonly kind: "FileRelation";
  readonly source: FileSource;
  /** The hidden column `_metadata`, which the analyzer supplies on demand. */
  readonly metadata?: Attribute;
}
/** The objects of an RDD, as rows. */
export interface LogicalRdd extends Leaf {
  readonly kind: "LogicalRDD";
  readonly rdd: { readonly id: number; readonly name: string };
}
/** Stands in for a plan that was cached. */
export interface InMemoryRelation extends Leaf {
  readonly kind: "InMemoryRelation";
  readonly cacheId: number;
  readonly level: StorageLevel;
  readonly sizeInBytes: bigint;
  readonly rowCount?: bigint;
}
export interface Project extends Unary {
  readonly kind: "Project";
  readonly columns: readonly NamedExpression[];
}
export interface Filter extends Unary {
  readonly kind: "Filter";
  readonly condition: Expression;
}
export interface Aggregate extends Unary {
  readonly kind: "Aggregate";
  readonly keys: readonly Expression[];
  /** Built from keys, aggregate calls and constants. */
  readonly columns: readonly NamedExpression[];
}

/**
 * The last two come from subqueries. `Existence` keeps every left row and adds whether it has a match; `LeftSingle`
 * is a left outer join that fails on a second match.
 */
export type JoinType =
  "Inner" | "Cross" | "LeftOuter" | "RightOuter" | "FullOuter" | "LeftSemi" | "LeftAnti" | "Existence" | "LeftSingle";
export type JoinStrategyHint = "broadcast" | "merge" | "shuffle_hash" | "shuffle_replicate_nl";

export interface Join {
  readonly kind: "Join";
  readonly left: LogicalPlan;
  readonly right: LogicalPlan;
  readonly joinType: JoinType;
  readonly condition?: Expression;
  /** The column that an `Existence` join adds. */
  readonly exists?: Attribute;
  /** It stands for a subquery, which the optimizer moves as it does a condition. */
  readonly isSubquery?: boolean;
  /** The optimizer moves Hint nodes here. */
  readonly leftHint?: JoinStrategyHint;
  readonly rightHint?: JoinStrategyHint;
}
export interface Hint extends Unary {
  readonly kind: "Hint";
  readonly strategy: JoinStrategyHint;
}
export interface Sort extends Unary {
  readonly kind: "Sort";
  readonly order: readonly SortOrder[];
  /** False sorts each partition on its own. */
  readonly global: boolean;
}
/** A user's limit is a GlobalLimit over a LocalLimit, which applies to each partition. */
export interface Limit extends Unary {
  readonly kind: "GlobalLimit" | "LocalLimit";
  readonly limit: number;
}
/** Round robin, or with `shuffle` false, `coalesce`. */
export interface Repartition extends Unary {
  readonly kind: "Repartition";
  readonly partitions: number;
  readonly shuffle: boolean;
}
/** By hash of `keys`, or by range of `order`; the other list is empty. With neither, round robin. */
export interface RepartitionByExpression extends Unary {
  readonly kind: "RepartitionByExpression";
  readonly keys: readonly Expression[];
  readonly order: readonly SortOrder[];
  readonly partitions?: number;
}
export interface Rebalance extends Unary {
  readonly kind: "Rebalance";
  readonly keys: readonly Expression[];
  readonly partitions?: number;
}
/** The inputs have the same types, position by position. The output has the first input's ids. */
export interface Union {
  readonly kind: "Union";
  readonly inputs: readonly LogicalPlan[];
}
/** Appends columns, each an alias of a WindowCall. */
export interface Window extends Unary {
  readonly kind: "Window";
  readonly functions: readonly Alias[];
  readonly partitionBy: readonly Expression[];
  readonly order: readonly SortOrder[];
}
/** Drops the rows that rank below `limit` in their window partition. */
export interface WindowGroupLimit extends Unary {
  readonly kind: "WindowGroupLimit";
  readonly ranking: "row_number" | "rank" | "dense_rank";
  readonly limit: number;
  readonly partitionBy: readonly Expression[];
  readonly order: readonly SortOrder[];
}
/** Repeats the `kept` columns for each element that `generator` (explode or posexplode) gives. */
export interface Generate extends Unary {
  readonly kind: "Generate";
  readonly generator: Call;
  /** Whether a row without elements is kept, with nulls. */
  readonly outer: boolean;
  readonly kept: readonly Attribute[];
  readonly generated: readonly Attribute[];
}
/**
 * Hands rows to a Python worker. UDFs add a column each to the `kept` ones. A function that maps whole batches or
 * groups keeps none, and gives any number of rows.
 */
export interface Python extends Unary {
  readonly kind: "Python";
  readonly operator: (typeof PYTHON_OPERATORS)[PythonForm];
  readonly calls: readonly Expression[];
  /** The keys of a function that maps groups. */
  readonly partitionBy?: readonly Expression[];
  readonly kept: readonly Attribute[];
  readonly generated: readonly Attribute[];
}

/** Emits each row once for every projection. */
export interface Expand extends Unary {
  readonly kind: "Expand";
  readonly projections: readonly (readonly Expression[])[];
  /** Whether each row's copies must stay together. */
  readonly keepsOrder?: boolean;
  readonly output: readonly Attribute[];
}
export interface Sample extends Unary {
  readonly kind: "Sample";
  readonly fraction: number;
  readonly withReplacement: boolean;
  readonly seed: Whole;
}

export type LogicalPlan =
  | Range
  | LocalRelation
  | OneRowRelation
  | FileRelation
  | LogicalRdd
  | InMemoryRelation
  | Project
  | Filter
  | Aggregate
  | Join
  | Hint
  | Sort
  | Limit
  | Repartition
  | RepartitionByExpression
  | Rebalance
  | Union
  | Window
  | WindowGroupLimit
  | Generate
  | Python
  | Expand
  | Sample;

/** A node that gives some of its input's rows as they are: each at most once, and none if it is given none. */
export type RowSelection =
  Filter | Hint | Sort | Limit | Repartition | RepartitionByExpression | Rebalance | WindowGroupLimit;

/**
 * What is known of the input's rows is known of a selection's too. A switch that handles selections here and lists
 * every other kind stops compiling when a kind is added, so that nothing is assumed of a new operator.
 */
export function isRowSelection(plan: LogicalPlan): plan is RowSelection {
  return plan.kind in ROW_SELECTIONS;
}

const ROW_SELECTIONS: Record<RowSelection["kind"], true> = {
  Filter: true,
  Hint: true,
  Sort: true,
  GlobalLimit: true,
  LocalLimit: true,
  Repartition: true,
  RepartitionByExpression: true,
  Rebalance: true,
  WindowGroupLimit: true,
};

export type LeafPlan = Exclude<LogicalPlan, Unary | Join | Union>;

export function isLeaf(plan: LogicalPlan): plan is LeafPlan {
  return !("input" in plan || plan.kind === "Join" || plan.kind === "Union");
}

const outputs = new WeakMap<LogicalPlan, readonly Attribute[]>();

export function outputOf(plan: LogicalPlan): readonly Attribute[] {
  const output = outputs.get(plan) ?? deriveOutput(plan);
  outputs.set(plan, output);
  return output;
}

function deriveOutput(plan: LogicalPlan): readonly Attribute[] {
  if ("output" in plan) return plan.output;
  if (isRowSelection(plan)) return outputOf(plan.input);
  switch (plan.kind) {
    case "Project":
    case "Aggregate":
      return plan.columns.map(toAttribute);
    case "Join":
      return joinOutput(plan.joinType, outputOf(plan.left), outputOf(plan.right), plan.exists);
    case "Union":
      return unionOutput(plan.inputs.map(outputOf));
    case "Window":
      return [...outputOf(plan.input), ...plan.functions.map(toAttribute)];
    case "Generate":
    case "Python":
      return [...plan.kept, ...plan.generated];
    case "Sample":
      return outputOf(plan.input);
  }
}

export function unionOutput(inputs: readonly (readonly Attribute[])[]): Attribute[] {
  return inputs[0].map((column, index) => ({ ...column, nullable: inputs.some((input) => input[index].nullable) }));
}

export function joinOutput(
  joinType: JoinType,
  left: readonly Attribute[],
  right: readonly Attribute[],
  exists?: Attribute,
): readonly Attribute[] {
  const optional = (side: readonly Attribute[]): Attribute[] => side.map((column) => ({ ...column, nullable: true }));
  switch (joinType) {
    case "Inner":
    case "Cross":
      return [...left, ...right];
    case "LeftOuter":
    case "LeftSingle":
      return [...left, ...optional(right)];
    case "RightOuter":
      return [...optional(left), ...right];
    case "FullOuter":
      return [...optional(left), ...optional(right)];
    case "LeftSemi":
    case "LeftAnti":
    case "Existence":
      return exists ? [...left, exists] : left;
  }
}
