/** A physical plan with the plans that it refers to filled in. Every form of explain, and the event log, draws from it. */

import { memoize } from "../../core/common/memoize.js";
import { sum } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import type { SparkPlanInfo } from "../../core/events/sql-events.js";
import type { ScalarSubquery } from "../../core/plan/expressions.js";
import type { Replaced } from "../../core/plan/logical.js";
import { METRICS, type Metric, metricId, metricsOf, WRITE_METRICS } from "../../core/plan/metrics.js";
import { subqueriesOf } from "../../core/plan/node-expressions.js";
import type { InMemoryTableScanExec, PhysicalPlan } from "../../core/plan/physical.js";
import { childrenOf } from "../../core/plan/tree.js";
import { logicalLabel } from "./logical-text.js";
import { briefLine, nodeName, physicalLine } from "./physical-text.js";
import { scanMetadata } from "./scan-text.js";
import { argumentsText, drawTree, expressionsText, levelText, type TextTree } from "./text.js";
import { isBatched, markWholeStages } from "./whole-stage.js";

/** A plan as it stands now, with the other plans that it reads. */
export interface Explainable {
  readonly plan: PhysicalPlan;
  readonly settings: Settings;
  cacheOf(scan: InMemoryTableScanExec): Explainable;
  subqueryOf(subquery: ScalarSubquery): ExplainableSubquery;
}

export interface ExplainableSubquery {
  /** Subqueries that are the same go by the first of them. */
  readonly first: ScalarSubquery;
  readonly plan: PhysicalPlan;
}

/** An operator, or a line that only introduces another plan. */
export type PlanView = (
  | { readonly node: PhysicalPlan; readonly nullAware: boolean }
  | { readonly node?: undefined; readonly name: string; readonly details: string; readonly writeId?: number }
) & {
  readonly children: readonly PlanView[];
  readonly inner: readonly PlanView[];
  readonly headings?: readonly string[];
  /** For a logical stage, its operators. The event log shows them in place of the children. */
  readonly ran?: PlanView;
  /** The number of the loop into which Spark would compile it. */
  wholeStage?: number;
};

export function labelView(
  name: string,
  details: string,
  below: { children?: PlanView[]; inner?: PlanView[]; writeId?: number },
): PlanView {
  return { name, details, children: [], inner: [], ...below };
}

/** A cached plan that is read in many places has one view, which they share. */
export function viewOf(owner: Explainable, root = owner.plan): PlanView {
  const viewOfCache: (cache: Explainable) => PlanView = memoize((cache) => wholeView(cache, cache.plan, viewOfCache));
  return wholeView(owner, root, viewOfCache);
}

function subqueryLabel({ id, pruning }: ScalarSubquery): [name: string, details: string] {
  if (!pruning) return ["Subquery", `scalar-subquery#${id}`];
  if (pruning.from === "query") return ["Subquery", `dynamicpruning#${id}`];
  return ["SubqueryBroadcast", `dynamicpruning#${id}, [${pruning.index}], ${expressionsText(pruning.keys)}`];
}

function wholeView(owner: Explainable, root: PhysicalPlan, viewOfCache: (cache: Explainable) => PlanView): PlanView {
  const innerViews = (node: PhysicalPlan): PlanView[] => {
    const inner = subqueriesOf(node).map((expression) => {
      const subquery = owner.subqueryOf(expression);
      return labelView(...subqueryLabel(subquery.first), { children: [wholeView(owner, subquery.plan, viewOfCache)] });
    });
    if (node.kind !== "InMemoryTableScan") return inner;
    const cache = owner.cacheOf(node);
    const columns = cache.plan.output.map((column, ordinal) => node.output[node.ordinals.indexOf(ordinal)] ?? column);
    const details = argumentsText(expressionsText(columns), levelText(node.level));
    return [...inner, labelView("InMemoryRelation", details, { inner: [viewOfCache(cache)] })];
  };
  const replacedView = ({ plan, started }: Replaced): PlanView => {
    if (plan.kind === "LocalRelation" && plan.replaced) {
      const view = replacedView(plan.replaced);
      const isStage = view.ran?.node !== undefined && "stage" in view.ran.node;
      return isStage ? view : labelView("EmptyRelation", lineOf(view), { children: [view] });
    }
    const { physical } = started.get(plan) ?? {};
    if (!physical) {
      const children = childrenOf(plan).map((child) => replacedView({ plan: child, started }));
      return labelView(...logicalLabel(plan), { children });
    }
    const logical = replacedView({ plan, started: new Map() });
    const details = `${lineOf(logical)}, ${briefLine(physical)}`;
    return { ...labelView("LogicalQueryStage", details, { children: [logical] }), ran: nodeView(physical, false) };
  };
  /** What AQE may still change is not yet `settled`. */
  const nodeView = (node: PhysicalPlan, settled: boolean, nullAware = false): PlanView => {
    if (node.kind === "AdaptiveSparkPlan" && node.input !== node.initial) {
      const headings = [node.isFinal ? "Final Plan" : "Current Plan", "Initial Plan"];
      const children = [node.input, node.initial].map((plan) => nodeView(plan, false));
      return { node, nullAware, headings, children, inner: [] };
    }
    const isNullAware = "joinType" in node ? node.nullAware === true : nullAware && "stage" in node;
    const below = "stage" in node || (settled && node.kind !== "AdaptiveSparkPlan");
    const children = childrenOf<PhysicalPlan>(node).map((child, index) =>
      nodeView(child, below, isNullAware && (index > 0 || "stage" in node)),
    );
    if (node.kind === "LocalTableScan" && node.replaced) children.push(replacedView(node.replaced));
    const view = { node, nullAware, children, inner: innerViews(node) };
    return settled && isBatched(node, owner.settings) ? labelView("ColumnarToRow", "", { children: [view] }) : view;
  };
  const view = nodeView(root, true);
  markWholeStages(view, owner.settings);
  return view;
}

/** Each level of the tree is indented by this much. */
const INDENT = 3;
const USUAL_LINE = 100;
const MOST_LINES_IN_FULL = 20_000;

/** About how large the plan is as text, with each cached plan written out wherever it is read. */
export const textSize: (view: PlanView) => { lines: number; characters: number } = memoize(({ children, inner }) => {
  const parts = [...children, ...inner].map(textSize);
  const lines = sum(parts.map((part) => part.lines));
  return { lines: 1 + lines, characters: USUAL_LINE + INDENT * lines + sum(parts.map((part) => part.characters)) };
});

/** A very long plan shows each cached plan only where it is first read. */
export function abridged(root: PlanView): PlanView {
  if (textSize(root).lines <= MOST_LINES_IN_FULL) return root;
  const shown = new Set<PlanView>();
  const isNew = (view: PlanView): boolean => !shown.has(view) && shown.add(view).has(view);
  const shorten = (view: PlanView): PlanView => ({
    ...view,
    inner: view.inner.filter(isNew).map(shorten),
    children: view.children.map(shorten),
  });
  return shorten(root);
}

export function drawView(root: PlanView, textOf: (view: PlanView) => string): string {
  const drawn = new Set<string>();
  const treeOf = (given: PlanView): TextTree => {
    let view = given;
    if (!view.node && view.name.startsWith("Subquery")) {
      if (drawn.has(view.details)) view = labelView("ReusedSubquery", `${view.name} ${view.details}`, {});
      else drawn.add(view.details);
    }
    // A final plan and an initial one are each whole.
    const childTree = (child: PlanView, at: number): TextTree => {
      if (view.headings && at > 0) drawn.clear();
      return treeOf(child);
    };
    const [inner, children] = [view.inner.map(treeOf), view.children.map(childTree)];
    return { line: textOf(view), inner, children, headings: view.headings };
  };
  return drawTree(treeOf(root));
}

function lineOf(view: PlanView): string {
  return view.node ? physicalLine(view.node, view.nullAware) : `${view.name} ${view.details}`.trimEnd();
}

export function physicalText(root: PlanView): string {
  return drawView(root, (view) => (view.wholeStage ? `*(${view.wholeStage}) ` : "") + lineOf(view));
}

function metricInfos(id: number, metrics: readonly Metric[]): SparkPlanInfo["metrics"] {
  return metrics.map((metric) => ({
    name: METRICS[metric].name,
    accumulatorId: metricId(id, metric),
    metricType: METRICS[metric].type,
  }));
}

/** In the event log a cached plan is the child of its scan, and a reused exchange has the original as its child. */
export function planInfoOf(root: PlanView): SparkPlanInfo {
  const exchanges = new Map<number, SparkPlanInfo>();
  const reuses: [SparkPlanInfo[], number][] = [];
  const around = (name: string, child: SparkPlanInfo): SparkPlanInfo => ({
    nodeName: name,
    simpleString: name,
    children: [child],
    metadata: {},
    metrics: [],
  });
  /** A loop begins under a node that names it, and ends at an adapter. */
  const wrapped = (view: PlanView, loopAbove?: number): SparkPlanInfo => {
    const { wholeStage } = view;
    if (wholeStage === loopAbove) return infoOf(view);
    const info = wholeStage ? around(`WholeStageCodegen (${wholeStage})`, infoOf(view)) : infoOf(view);
    return loopAbove ? around("InputAdapter", info) : info;
  };
  const infoOf = (view: PlanView): SparkPlanInfo => {
    const inner = view.inner.flatMap((each) => (each.children.length > 0 ? [each] : each.inner));
    const inputs = view.headings ? view.children.slice(0, 1) : view.ran ? [view.ran] : view.children;
    const children = [...inputs.map((child) => wrapped(child, view.wholeStage)), ...inner.map((each) => wrapped(each))];
    const { node } = view;
    if (!node) {
      const metrics = view.writeId === undefined ? [] : metricInfos(view.writeId, WRITE_METRICS);
      return {
        nodeName: view.name,
        simpleString: lineOf(view),
        children,
        metadata: {},
        metrics,
      };
    }
    const info: SparkPlanInfo = {
      nodeName: nodeName(node),
      simpleString: briefLine(node, view.nullAware),
      children,
      metadata: { ...(node.kind === "FileScan" && scanMetadata(node)), "Node Id": String(node.id) },
      metrics: metricInfos(node.id, metricsOf(node.kind)),
    };
    exchanges.set(node.id, info);
    if (node.kind === "ReusedExchange") reuses.push([children, node.exchange.id]);
    return info;
  };
  const info = wrapped(root);
  for (const [children, id] of reuses) children.push(...[exchanges.get(id) ?? []].flat());
  return info;
}
