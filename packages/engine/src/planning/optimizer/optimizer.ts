/** The optimizer: which rules run, in Spark's order. Each rule has a file of its own. */

import type { Settings } from "../../core/config/settings.js";
import type { LogicalPlan } from "../../core/plan/logical.js";
import { Estimates } from "./estimates.js";
import type { RuleBatch, Step } from "./rule.js";
import { RuleRunner, type Tracer } from "./rule-runner.js";
import { collapseProject } from "./rules/collapse-project.js";
import { collapseRepartition } from "./rules/collapse-repartition.js";
import { collapseWindow } from "./rules/collapse-window.js";
import { columnPruning } from "./rules/column-pruning.js";
import { combineUnions } from "./rules/combine-unions.js";
import { computeCurrentTime } from "./rules/compute-current-time.js";
import { constantPropagation } from "./rules/constant-propagation.js";
import { convertToLocalRelation } from "./rules/convert-to-local-relation.js";
import { decimalAggregates } from "./rules/decimal-aggregates.js";
import { eliminateLimits } from "./rules/eliminate-limits.js";
import { eliminateOuterJoin } from "./rules/eliminate-outer-join.js";
import { eliminateResolvedHint } from "./rules/eliminate-resolved-hint.js";
import { eliminateSorts } from "./rules/eliminate-sorts.js";
import { eliminateWindowPartitions } from "./rules/eliminate-window-partitions.js";
import { extractPythonUdfs } from "./rules/extract-python-udfs.js";
import { foldablePropagation } from "./rules/foldable-propagation.js";
import { inferFiltersFromConstraints } from "./rules/infer-filters-from-constraints.js";
import { inferFiltersFromGenerate } from "./rules/infer-filters-from-generate.js";
import { inferWindowGroupLimit } from "./rules/infer-window-group-limit.js";
import { injectRuntimeFilter } from "./rules/inject-runtime-filter.js";
import { limitPushDown } from "./rules/limit-push-down.js";
import { limitPushDownThroughWindow } from "./rules/limit-push-down-through-window.js";
import { mergeScalarSubqueries } from "./rules/merge-scalar-subqueries.js";
import { optimizeOneRowPlan } from "./rules/optimize-one-row-plan.js";
import { optimizeRepartition } from "./rules/optimize-repartition.js";
import { optimizeSubqueries } from "./rules/optimize-subqueries.js";
import { partitionPruning } from "./rules/partition-pruning.js";
import { propagateEmptyRelation } from "./rules/propagate-empty-relation.js";
import { pruneFilters } from "./rules/prune-filters.js";
import { pullOutGroupingExpressions } from "./rules/pull-out-grouping-expressions.js";
import { pullupCorrelatedPredicates } from "./rules/pullup-correlated-predicates.js";
import { pushDownChains } from "./rules/push-down-chains.js";
import { pushDownLeftSemiAntiJoin } from "./rules/push-down-left-semi-anti-join.js";
import { pushDownPredicates } from "./rules/push-down-predicates.js";
import { pushExtraPredicateThroughJoin } from "./rules/push-extra-predicate-through-join.js";
import { pushProjectionThroughLimit } from "./rules/push-projection-through-limit.js";
import { pushProjectionThroughUnion } from "./rules/push-projection-through-union.js";
import { removeNoopOperators } from "./rules/remove-noop-operators.js";
import { removeRedundantAggregates } from "./rules/remove-redundant-aggregates.js";
import { reorderJoin } from "./rules/reorder-join.js";
import { replaceNullWithFalse } from "./rules/replace-null-with-false.js";
import { rewriteCorrelatedScalarSubquery } from "./rules/rewrite-correlated-scalar-subquery.js";
import { rewriteDistinctAggregates } from "./rules/rewrite-distinct-aggregates.js";
import { rewriteNonCorrelatedExists } from "./rules/rewrite-non-correlated-exists.js";
import { rewritePredicateSubquery } from "./rules/rewrite-predicate-subquery.js";
import { transposeWindow } from "./rules/transpose-window.js";
import { booleanSimplification } from "./simplify/boolean-simplification.js";
import { combineConcats } from "./simplify/combine-concats.js";
import { constantFolding } from "./simplify/constant-folding.js";
import { eliminateDistinct } from "./simplify/eliminate-distinct.js";
import { likeSimplification } from "./simplify/like-simplification.js";
import { nullPropagation } from "./simplify/null-propagation.js";
import { optimizeIn } from "./simplify/optimize-in.js";
import { pushFoldableIntoBranches } from "./simplify/push-foldable-into-branches.js";
import { reorderAssociativeOperator } from "./simplify/reorder-associative-operator.js";
import { simplifyBinaryComparison } from "./simplify/simplify-binary-comparison.js";
import { simplifyCasts } from "./simplify/simplify-casts.js";
import { simplifyConditionals } from "./simplify/simplify-conditionals.js";
import { simplifyExtractValueOps } from "./simplify/simplify-extract-value-ops.js";
import { unwrapCastInComparison } from "./simplify/unwrap-cast-in-comparison.js";

const OPERATOR_RULES: readonly Step[] = [
  pushProjectionThroughUnion,
  pushProjectionThroughLimit,
  reorderJoin,
  eliminateOuterJoin,
  pushDownPredicates,
  pushDownLeftSemiAntiJoin,
  limitPushDown,
  limitPushDownThroughWindow,
  columnPruning,
  collapseRepartition,
  collapseProject,
  collapseWindow,
  eliminateLimits,
  combineUnions,
  optimizeRepartition,
  eliminateWindowPartitions,
  transposeWindow,
  constantPropagation,
  foldablePropagation,
  [
    eliminateDistinct,
    nullPropagation,
    optimizeIn,
    constantFolding,
    reorderAssociativeOperator,
    likeSimplification,
    booleanSimplification,
    simplifyConditionals,
    pushFoldableIntoBranches,
    simplifyBinaryComparison,
    simplifyCasts,
    unwrapCastInComparison,
    simplifyExtractValueOps,
    combineConcats,
  ],
  replaceNullWithFalse,
  pruneFilters,
  rewriteCorrelatedScalarSubquery,
  removeRedundantAggregates,
  removeNoopOperators,
];

export const BATCHES: readonly RuleBatch[] = [
  { repeat: "once", steps: [computeCurrentTime, rewriteNonCorrelatedExists, pullupCorrelatedPredicates] },
  { repeat: "once", steps: [eliminateResolvedHint, pullOutGroupingExpressions] },
  { repeat: "once", steps: [optimizeSubqueries((plan, { settings }) => optimize(plan, settings))] },
  { repeat: "once", steps: [removeNoopOperators, combineUnions] },
  { repeat: "to a fixed point", steps: [convertToLocalRelation, propagateEmptyRelation] },
  { repeat: "once", steps: [pushDownChains] },
  { repeat: "to a fixed point", steps: OPERATOR_RULES },
  { repeat: "once", steps: [inferFiltersFromGenerate, inferFiltersFromConstraints] },
  { repeat: "to a fixed point", steps: OPERATOR_RULES },
  { repeat: "once", steps: [pushExtraPredicateThroughJoin, pushDownPredicates] },
  { repeat: "once", steps: [eliminateSorts, decimalAggregates, rewriteDistinctAggregates] },
  { repeat: "to a fixed point", steps: [convertToLocalRelation, propagateEmptyRelation] },
  { repeat: "once", steps: [optimizeOneRowPlan, rewritePredicateSubquery, pushDownPredicates] },
  { repeat: "once", steps: [limitPushDown, columnPruning, collapseProject, removeNoopOperators] },
  { repeat: "once", steps: [partitionPruning, injectRuntimeFilter, mergeScalarSubqueries] },
  { repeat: "to a fixed point", steps: [pushDownPredicates] },
  { repeat: "once", steps: [extractPythonUdfs] },
  { repeat: "once", steps: [inferWindowGroupLimit, limitPushDown, eliminateLimits] },
];

export function optimize(plan: LogicalPlan, settings: Settings, trace?: Tracer): LogicalPlan {
  const runner = new RuleRunner(settings, new Estimates(settings), trace);
  runner.warnOfIdleExclusions(BATCHES);
  return runner.run(plan, BATCHES);
}
