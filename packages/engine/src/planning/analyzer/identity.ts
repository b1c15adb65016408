/** Gives one side of a self-join its own column ids, and finds out afterwards which side `df.col("a")` means. */
import { analysisError } from "../../core/common/errors.js";
import { type Attribute, newExpressionId } from "../../core/plan/expressions.js";
import { type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import { childrenOf, mapChildren } from "../../core/plan/tree.js";
import type { Relation, ScopeColumn } from "./relation.js";
import type { BoundSyntax } from "./syntax.js";

/** From a copied node to the node that it was copied from. */
const originals = new WeakMap<LogicalPlan, LogicalPlan>();
const copied = new WeakSet<LogicalPlan>();

export function recordCopy(original: LogicalPlan, copy: LogicalPlan): LogicalPlan {
  if (copy !== original) {
    originals.set(copy, original);
    copied.add(original);
  }
  return copy;
}

/** The ids of the columns that any node of the plan gives. */
export function idsIn(plan: LogicalPlan): Set<number> {
  const ids = new Set<number>();
  const nodes = new Set([plan]);
  for (const node of nodes) {
    for (const { id } of outputOf(node)) ids.add(id);
    if (node.kind === "FileRelation" && node.metadata) ids.add(node.metadata.id);
    for (const child of childrenOf(node)) nodes.add(child);
  }
  return ids;
}

/** Properties that hold data, children or a subquery's own plan, and so none of this node's columns. */
const OPAQUE = new Set(["type", "value", "rows", "source", "rdd", "input", "inputs", "left", "right", "plan"]);

/** Plans are plain data, so one walk renumbers the columns of any node. */
function renumber<Part>(part: Part, ids: ReadonlyMap<number, number>): Part {
  if (typeof part !== "object" || part === null) return part;
  if (Array.isArray(part)) return part.map((item) => renumber(item, ids)) as Part;
  const copy = { ...part } as Record<string, unknown>;
  for (const key in copy) if (!OPAQUE.has(key)) copy[key] = renumber(copy[key], ids);
  if (typeof copy.id === "number") copy.id = ids.get(copy.id) ?? copy.id;
  return copy as Part;
}

/** The same relation with new ids in place of those in `taken`, or of all. */
export function withFreshIds(relation: Relation, taken?: ReadonlySet<number>): Relation {
  const clashing = [...idsIn(relation.plan)].filter((id) => taken?.has(id) ?? true);
  if (clashing.length === 0) return relation;
  const ids = new Map(clashing.map((id) => [id, newExpressionId()]));
  const copy = (node: LogicalPlan): LogicalPlan => recordCopy(node, renumber(mapChildren(node, copy), ids));
  return {
    plan: copy(relation.plan),
    columns: renumber(relation.columns, ids),
    hidden: renumber(relation.hidden, ids),
  };
}

function descendsFrom(node: LogicalPlan | undefined, origin: LogicalPlan): boolean {
  for (let step = node; step; step = originals.get(step)) if (step === origin) return true;
  return false;
}

/** The columns in scope that `bound` may mean: those of the uses of its DataFrame that lie nearest to the top. */
export function candidatesFor(bound: BoundSyntax, plan: LogicalPlan, scope: readonly ScopeColumn[]): Attribute[] {
  const inScope = (node: LogicalPlan): Attribute[] => {
    const { id } = outputOf(node)[bound.ordinal];
    const column = scope.find(({ attribute }) => attribute.id === id);
    return column ? [column.attribute] : [];
  };
  for (let level = [plan]; copied.has(bound.origin) && level.length > 0; ) {
    const found = level.filter((node) => descendsFrom(node, bound.origin)).flatMap(inScope);
    if (found.length > 0) return [...new Set(found)];
    level = [...new Set(level.flatMap((node) => childrenOf(node)))];
  }
  return inScope(bound.origin);
}

export function ambiguousSide(name: string): Error {
  const reason = `Column \`${name}\` is ambiguous: its DataFrame is on both sides of a join.`;
  const hint = `Name the sides, as in df.as("a").join(df.as("b"), ...), and write col("a.${name}").`;
  return analysisError("AMBIGUOUS_COLUMN_REFERENCE", reason, hint);
}
