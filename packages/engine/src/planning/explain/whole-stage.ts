/**
 * Spark compiles each run of simple operators into one loop, and marks them `*(1)`. Spillway compiles expressions and
 * passes batches between operators, but shows the same marks, by the rule of Spark's CollapseCodegenStages.
 */
import type { Settings } from "../../core/config/settings.js";
import { isPreserved, type PhysicalPlan } from "../../core/plan/physical.js";
import { fitsGeneratedCode } from "../../executor/operators/generated-code.js";
import { ONE_ROW } from "../planner/planner.js";
import { isShuffledJoin } from "../planner/requirements.js";
import type { PlanView } from "./plan-view.js";

/** Whether Spark's scan gives column batches, which a `ColumnarToRow` must then unpack. */
export function isBatched(node: PhysicalPlan, settings: Settings): boolean {
  return node.kind === "FileScan" && node.source.format === "parquet" && fitsGeneratedCode(node, settings);
}

const COMPILED =
  /^(Project|Filter|Range|Sample|Sort|Expand|Generate|HashAggregate|(Local|Global)Limit|LocalTableScan|ExistingRDD|\w+(Hash|Merge)Join)$/;

function isCompiled(view: PlanView, settings: Settings): boolean {
  const { node } = view;
  if (!node) return view.name === "ColumnarToRow";
  const hasCode =
    COMPILED.test(node.kind) ||
    (node.kind === "SortAggregate" && node.keys.length === 0) ||
    (node.kind === "BroadcastNestedLoopJoin" && !isPreserved(node, node.buildSide) && !node.exists);
  return hasCode && fitsGeneratedCode(node, settings);
}

/** The query stages of an adaptive plan, in the order in which they were made. Only they have been compiled. */
function stagesIn(root: PlanView): PlanView[] {
  const stages: [number, PlanView][] = [];
  const visit = (view: PlanView): void => {
    if (view.node && "stage" in view.node) stages.push([view.node.stage, view]);
    (view.ran ? [view.ran] : view.children).forEach(visit);
  };
  visit(root);
  return stages.sort(([a], [b]) => a - b).map(([, view]) => view);
}

/** Gives each compiled operator of one plan the number of its loop. A loop's inputs are numbered before it. */
export function markWholeStages(root: PlanView, settings: Settings): void {
  let count = 0;
  /** Spark numbers the loops below an exchange before it finds that it can reuse another. */
  const loopsBelow = new Map<number, number>();
  const extend = (view: PlanView, loop: PlanView[]): void => {
    loop.push(view);
    const hasOwnLoops = view.node !== undefined && isShuffledJoin(view.node);
    for (const child of view.children) {
      if (!hasOwnLoops && isCompiled(child, settings)) extend(child, loop);
      else start(child);
    }
  };
  const start = (view: PlanView): void => {
    const { node, children } = view;
    if (view.ran || (node && "stage" in node)) return;
    if (node?.kind === "ReusedExchange") {
      count += loopsBelow.get(node.exchange.id) ?? 1;
    } else if (node?.kind === "AdaptiveSparkPlan") {
      for (const stage of stagesIn(children[0])) stage.children.forEach(start);
    } else if (!isCompiled(view, settings) || (node?.kind === "LocalTableScan" && node.rows !== ONE_ROW)) {
      const before = count;
      children.forEach(start);
      if (node) loopsBelow.set(node.id, count - before);
    } else {
      const loop: PlanView[] = [];
      extend(view, loop);
      count++;
      for (const member of loop) member.wholeStage = count;
    }
  };
  start(root);
}
