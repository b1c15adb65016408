import { analysisError, sparkError } from "../core/common/errors.js";
import type { Expression } from "../core/plan/expressions.js";
import type { LogicalPlan } from "../core/plan/logical.js";
import { childrenOf } from "../core/plan/tree.js";
import { columnName } from "../expressions/functions/print.js";
import { toText } from "../expressions/values/local-values.js";
import type { Row } from "../expressions/values/results.js";
import { isWindow } from "../planning/analyzer/deferred.js";
import { recordCopy } from "../planning/analyzer/identity.js";
import { Resolver } from "../planning/analyzer/resolver.js";
import type { Syntax } from "../planning/analyzer/syntax.js";
import { Column } from "./column.js";
import type { DataFrame } from "./dataframe.js";
import type { ActionOptions } from "./session-state.js";

/** The metrics of `df.observe`. Spark gathers them as an action runs. Here `get` runs a query of its own. */
export class Observation {
  /** @internal */ metrics: DataFrame | undefined;

  /** The metrics, by name. */
  async get(options?: ActionOptions): Promise<Row> {
    if (this.metrics) return (await this.metrics.collect(options))[0];
    throw sparkError("SparkException", "NO_OBSERVE_BEFORE_GET", "Pass the Observation to df.observe() first.");
  }
}

/** A symbol, so that the note survives copies of its node and is no part of the plan as data. */
const OBSERVED = Symbol("observed");

type Observed = LogicalPlan & { readonly [OBSERVED]?: ReadonlyMap<string, DataFrame> };

/** The query for each name under which the plan, or a part of it, is observed. */
export function namedMetricsOf(plan: LogicalPlan): Map<string, DataFrame> {
  const nodes = new Set<Observed>([plan]);
  for (const node of nodes) for (const child of childrenOf<LogicalPlan>(node)) nodes.add(child);
  return new Map([...nodes].flatMap((node) => [...(node[OBSERVED] ?? [])]));
}

export function observed(frame: DataFrame, observer: Observation | string, columns: readonly Syntax[]): DataFrame {
  for (const metric of new Resolver(frame.relation, frame.session.environment()).resolveAll(columns))
    checkMetric(metric);
  const metrics = frame.agg(columns.map((syntax) => new Column(syntax)));
  if (observer instanceof Observation) {
    observer.metrics = metrics;
    return frame;
  }
  const known = namedMetricsOf(frame.plan);
  if (known.has(toText(observer, "An observation's name")))
    throw analysisError("DUPLICATED_METRICS_NAME", `The metric name is not unique: ${observer}.`);
  const plan: Observed = { ...frame.plan, [OBSERVED]: known.set(observer, metrics) };
  return frame.derive({ ...frame.relation, plan: recordCopy(frame.plan, plan) });
}

/** Spark computes a metric in one pass over the rows, without a shuffle. */
function checkMetric(metric: Expression): void {
  const invalid = (subclass: string, problem: string): Error =>
    analysisError(
      `INVALID_OBSERVED_METRICS.${subclass}`,
      `Invalid observed metrics: "${columnName(metric)}" ${problem}.`,
    );
  if (isWindow(metric)) throw invalid("WINDOW_EXPRESSIONS_UNSUPPORTED", "is a window function");
  if (metric.kind === "Attribute")
    throw invalid("NON_AGGREGATE_FUNC_ARG_IS_ATTRIBUTE", "is outside an aggregate function");
  if (metric.kind !== "AggregateCall")
    for (const argument of "args" in metric ? metric.args : []) checkMetric(argument);
  else if (metric.distinct) throw invalid("AGGREGATE_EXPRESSION_WITH_DISTINCT_UNSUPPORTED", "has DISTINCT");
  else if (metric.filter) throw invalid("AGGREGATE_EXPRESSION_WITH_FILTER_UNSUPPORTED", "has FILTER");
}
