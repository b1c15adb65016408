/** A scan is planned together with the filter and projection above it, so that it reads only the columns they need. */

import { partition } from "../../core/plan/collections.js";
import { distinctExpressions, idsOf, sameColumns } from "../../core/plan/equivalence.js";
import {
  type Attribute,
  type Expression,
  hasSubquery,
  type NamedExpression,
  referencesOf,
  toAttribute,
} from "../../core/plan/expressions.js";
import { type FileRelation, type InMemoryRelation, type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import { type FileScanExec, newNodeId, type PhysicalPlan } from "../../core/plan/physical.js";
import { allOf, conjunctsOf, isCall } from "../../core/plan/predicates.js";
import { isDeterministic } from "../../expressions/functions/index.js";
import { bucketsPassing, partitionNames, readsFolders } from "../../formats/finding/pruning.js";
import { implied } from "../optimizer/rules/push-extra-predicate-through-join.js";
import { bucketUse } from "./bucketed-scans.js";
import type { PlannerContext } from "./context.js";

export function projectExec(columns: readonly NamedExpression[], input: PhysicalPlan): PhysicalPlan {
  return { kind: "Project", id: newNodeId(), output: columns.map(toAttribute), columns, input };
}

export function filterExec(condition: Expression, input: PhysicalPlan): PhysicalPlan {
  const tested = conjunctsOf(condition).flatMap((each) => (isCall(each, "isnotnull") ? each.args : []));
  const notNull = referencesOf(tested.filter((each) => each.kind === "Attribute"));
  const output = input.output.map((column) => (notNull.has(column.id) ? { ...column, nullable: false } : column));
  return { kind: "Filter", id: newNodeId(), output, condition, input };
}

function cacheScan(
  relation: InMemoryRelation,
  output: readonly Attribute[],
  filters: readonly Expression[],
  context: PlannerContext,
): PhysicalPlan {
  const { cacheId, level } = relation;
  const { name: cacheName, plan: cached } = context.cachedPlan(cacheId);
  const positions = new Map(relation.output.map((column, ordinal) => [column.id, ordinal]));
  const ordinals = output.map((column) => positions.get(column.id) as number);
  return { kind: "InMemoryTableScan", id: newNodeId(), output, cacheId, cacheName, level, cached, ordinals, filters };
}

/** As in Spark, it gives every partition column, whether or not that is read. */
function fileScan(
  { source, output: all }: FileRelation,
  read: ReadonlyMap<number, Attribute>,
  filters: readonly Expression[],
  onFolders: readonly Expression[],
  context: PlannerContext,
): FileScanExec {
  const folders = idsOf(all.slice(all.length - partitionNames(source).length));
  const output = all.filter(({ id }) => read.has(id) || folders.has(id));
  const stored = idsOf(all.filter(({ id }) => !folders.has(id)));
  const about = (ids: ReadonlySet<number>): Expression[] => filters.flatMap((filter) => implied(filter, ids) ?? []);
  const drawn = about(folders).filter((filter) => readsFolders(filter, source));
  const bucketed = bucketUse(source, output, context);
  return {
    kind: "FileScan",
    id: newNodeId(),
    output,
    source,
    filters: about(stored),
    partitionFilters: [...onFolders, ...distinctExpressions(drawn, onFolders)],
    buckets: context.settings["spark.sql.sources.bucketing.enabled"] ? bucketsPassing(source, filters) : undefined,
    bucketed,
  };
}

function isRelation(node: LogicalPlan): node is FileRelation | InMemoryRelation {
  return node.kind === "FileRelation" || node.kind === "InMemoryRelation";
}

/** Undefined unless the node is a relation, perhaps under a filter, perhaps under a projection. */
export function planScan(node: LogicalPlan, context: PlannerContext): PhysicalPlan | undefined {
  const rows = node.kind === "Project" ? node.input : node;
  const relation = rows.kind === "Filter" ? rows.input : rows;
  const { started } = context.estimates;
  if (!isRelation(relation) || started.has(rows) || started.has(relation)) return undefined;
  const columns = node.kind === "Project" ? node.columns : outputOf(relation);
  const whole = rows.kind === "Filter" ? rows.condition : undefined;
  const read = referencesOf(whole ? [...columns, whole] : columns);
  const [onFolders, onRows] = partition(
    conjunctsOf(whole),
    (each) =>
      relation.kind === "FileRelation" &&
      (readsFolders(each, relation.source) || isCall(each, "dynamicpruningexpression")),
  );
  const condition = onFolders.length > 0 ? allOf(onRows) : whole;
  // A seeded rand() depends on a row's position, so no row of a file may be skipped before it.
  const filters = onRows.every(isDeterministic) ? onRows : [];

  let scan: PhysicalPlan;
  if (relation.kind === "FileRelation") {
    scan = fileScan(relation, read, filters, onFolders, context);
  } else {
    // A cache can give its columns in any order. If a projection follows anyway, Spark lists them by name.
    const output = [...read.values()];
    if (!sameColumns(columns, output)) output.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
    scan = cacheScan(
      relation,
      output,
      filters.filter((each) => !hasSubquery(each)),
      context,
    );
  }
  const passed = condition ? filterExec(condition, scan) : scan;
  return sameColumns(columns, passed.output) ? passed : projectExec(columns, passed);
}
