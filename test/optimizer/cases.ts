/**
 * For each rule, queries that it rewrites and queries that look similar but that it must leave alone. They read
 * t(k, v, s, d, xs) and u(k, w), which are files so that no rule can compute the answer ahead of time.
 * p(v, k) has a folder for each k.
 */
export const CASES = {
  EliminateResolvedHint: {
    fires: ["SELECT /*+ BROADCAST(u) */ v FROM t JOIN u ON t.k = u.k"],
    declines: ["SELECT v FROM t JOIN u ON t.k = u.k"],
  },
  PullOutGroupingExpressions: {
    fires: ["SELECT NOT (v IS NULL), count(*) FROM t GROUP BY v IS NULL", "SELECT count(*) FROM t GROUP BY k, 'x', k"],
    declines: ["SELECT k, count(*) FROM t GROUP BY k"],
  },
  ComputeCurrentTime: {
    fires: ["SELECT k FROM u WHERE current_date() > DATE '2000-01-01'"],
    declines: ["SELECT k FROM u"],
  },
  DecimalAggregates: {
    fires: ["SELECT sum(CAST(v AS decimal(6, 2))), avg(CAST(v AS decimal(6, 2))) FROM t"],
    declines: ["SELECT sum(CAST(v AS decimal(20, 2))) FROM t"],
  },
  PartitionPruning: {
    fires: ["SELECT v FROM p JOIN u ON p.k = u.k WHERE w = 2"],
    declines: ["SELECT v FROM p JOIN u ON p.k = u.k", "SELECT v FROM p LEFT JOIN u ON p.k = u.k AND w = 2"],
  },
  InjectRuntimeFilter: {
    settings: { "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold": 0 },
    fires: ["SELECT n FROM (SELECT k, count(*) AS n FROM t GROUP BY k) JOIN u USING (k) WHERE w = 2"],
    declines: ["SELECT v FROM t JOIN u ON t.k = u.k WHERE w = 2"],
  },
  MergeScalarSubqueries: {
    fires: ["SELECT (SELECT min(w) FROM u), (SELECT max(w) FROM u)"],
    declines: ["SELECT (SELECT min(w) FROM u), (SELECT max(v) FROM t)"],
  },
  OptimizeSubqueries: { fires: ["SELECT (SELECT max(w) FROM u WHERE 1 = 1)"], declines: ["SELECT max(w) FROM u"] },
  PullupCorrelatedPredicates: {
    fires: ["SELECT v FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.k = t.k)"],
    declines: ["SELECT v FROM t SEMI JOIN u ON u.k = t.k"],
  },
  RewriteCorrelatedScalarSubquery: {
    fires: ["SELECT v FROM t WHERE v > (SELECT max(w) FROM u WHERE u.k = t.k)"],
    declines: ["SELECT v FROM t WHERE v > (SELECT max(w) FROM u)"],
  },
  RewriteNonCorrelatedExists: {
    fires: ["SELECT v FROM t WHERE EXISTS (SELECT 1 FROM u WHERE w > 1)"],
    declines: ["SELECT v FROM t WHERE k IN (SELECT k FROM u)"],
  },
  RewritePredicateSubquery: {
    fires: ["SELECT v FROM t WHERE k IN (SELECT k FROM u)", "SELECT v FROM t WHERE v > 20 OR k IN (SELECT k FROM u)"],
    declines: ["SELECT v FROM t WHERE k IN (1, 2)"],
  },
  RemoveNoopOperators: { fires: ["SELECT k, w FROM u"], declines: ["SELECT w, k FROM u"] },
  CombineUnions: {
    fires: ["SELECT * FROM u UNION ALL (SELECT * FROM u UNION ALL SELECT * FROM u)"],
    declines: ["SELECT * FROM u UNION ALL (SELECT * FROM u UNION SELECT * FROM u)"],
  },
  ConvertToLocalRelation: {
    fires: ["SELECT x + 1 FROM VALUES (1), (2), (3) AS l(x) WHERE x > 1 LIMIT 1"],
    declines: ["SELECT x + (SELECT max(k) FROM u) FROM VALUES (1), (2) AS l(x)"],
  },
  PropagateEmptyRelation: {
    fires: [
      "SELECT v, w FROM t JOIN (SELECT * FROM u LIMIT 0) e ON t.k = e.k",
      "SELECT v, w FROM t FULL JOIN (SELECT * FROM u LIMIT 0) e ON t.k = e.k",
      "SELECT k FROM u WHERE false UNION ALL SELECT v FROM t",
    ],
    declines: ["SELECT count(*) FROM (SELECT * FROM u LIMIT 0)", "SELECT v, w FROM t FULL JOIN u ON false"],
  },
  PushProjectionThroughUnion: {
    fires: ["SELECT k + 1 FROM (SELECT * FROM u UNION ALL SELECT k, v FROM t)"],
    declines: ["SELECT k, w, rand(1) FROM (SELECT * FROM u UNION ALL SELECT k, v FROM t)"],
  },
  PushProjectionThroughLimitAndOffset: {
    fires: ["SELECT k + 1 FROM (SELECT * FROM u LIMIT 2)"],
    declines: ["SELECT k, w, rand(1) FROM (SELECT * FROM u LIMIT 2)"],
  },
  ReorderJoin: {
    fires: ["SELECT v, id FROM t, range(3), u WHERE t.k = u.k AND w = id"],
    declines: ["SELECT v, id FROM t, u, range(3) WHERE t.k = u.k AND w = id"],
  },
  EliminateOuterJoin: {
    fires: [
      "SELECT v, w FROM t FULL JOIN u ON t.k = u.k WHERE w = 1 OR w = 2",
      "SELECT v FROM t LEFT JOIN (SELECT DISTINCT k FROM u) o ON t.k = o.k",
    ],
    declines: [
      "SELECT v, w FROM t LEFT JOIN u ON t.k = u.k WHERE coalesce(w, 1) = 1",
      "SELECT v FROM t LEFT JOIN u ON t.k = u.k",
    ],
  },
  PushDownPredicates: {
    fires: [
      "SELECT v, w FROM t LEFT JOIN u ON t.k = u.k AND w > 0 WHERE v > 10",
      "SELECT * FROM (SELECT k, sum(w) AS total FROM u GROUP BY k) WHERE k > 1 AND total > 0",
      "SELECT * FROM (SELECT k, w, max(w) OVER (PARTITION BY k) FROM u) WHERE k > 1 AND w > 1",
    ],
    declines: [
      "SELECT * FROM (SELECT * FROM u LIMIT 2) WHERE k IS NULL",
      "SELECT * FROM (SELECT k, rand(1) AS r FROM u) WHERE k IS NULL",
      "SELECT * FROM t FULL JOIN u ON t.k = u.k AND w > 1 WHERE v IS NULL",
    ],
  },
  LimitPushDown: {
    fires: ["SELECT count(*) FROM (SELECT v, w FROM t LEFT JOIN u ON t.k = u.k LIMIT 2)"],
    declines: ["SELECT count(*) FROM (SELECT v, w FROM t JOIN u ON t.k = u.k LIMIT 2)"],
  },
  PushDownLeftSemiAntiJoin: {
    fires: [
      "SELECT * FROM (SELECT k, max(v) OVER (PARTITION BY k) FROM t) l LEFT SEMI JOIN u ON l.k = u.k",
      "SELECT v, id FROM t JOIN range(3) ON t.k = id LEFT ANTI JOIN u ON v = w * 10L",
    ],
    declines: [
      "SELECT * FROM (SELECT v, max(d) OVER (PARTITION BY k) FROM t) l LEFT SEMI JOIN u ON v = w * 10L",
      "SELECT v, id FROM t LEFT JOIN range(3) ON t.k = id LEFT ANTI JOIN u ON id = w",
    ],
  },
  LimitPushDownThroughWindow: {
    fires: ["SELECT k, row_number() OVER (ORDER BY k) FROM u LIMIT 2"],
    declines: ["SELECT k, percent_rank() OVER (ORDER BY k) FROM u LIMIT 2"],
  },
  EliminateWindowPartitions: {
    fires: ["SELECT max(w) OVER (PARTITION BY k, 'x') FROM u"],
    declines: ["SELECT max(w) OVER (PARTITION BY k) FROM u"],
  },
  ConstantPropagation: {
    fires: ["SELECT * FROM u WHERE k = 2L AND w < k"],
    declines: ["SELECT * FROM u WHERE k = 2L OR w < k"],
  },
  SimplifyExtractValueOps: {
    fires: ["SELECT p.w FROM (SELECT struct(k, w) AS p FROM u)"],
    declines: ["SELECT p.w FROM (SELECT if(k > 1L, struct(k, w), NULL) AS p FROM u)"],
  },
  ColumnPruning: {
    fires: ["SELECT v FROM (SELECT * FROM t DISTRIBUTE BY k)"],
    declines: ["SELECT * FROM u DISTRIBUTE BY k"],
  },
  CollapseRepartition: {
    fires: ["SELECT /*+ REPARTITION(k) */ * FROM (SELECT * FROM u ORDER BY w)"],
    declines: ["SELECT /*+ COALESCE(2) */ * FROM (SELECT /*+ REPARTITION(5) */ * FROM u)"],
  },
  CollapseProject: {
    fires: ["SELECT x * 2 FROM (SELECT k + w AS x FROM u)"],
    declines: ["SELECT x * x FROM (SELECT k + w AS x FROM u)", "SELECT r + 1 FROM (SELECT rand(1) AS r FROM u)"],
  },
  CollapseWindow: {
    fires: ["SELECT *, min(w) OVER (PARTITION BY k) FROM (SELECT *, max(w) OVER (PARTITION BY k) AS top FROM u)"],
    declines: ["SELECT *, min(top) OVER (PARTITION BY k) FROM (SELECT *, max(w) OVER (PARTITION BY k) AS top FROM u)"],
  },
  TransposeWindow: {
    fires: ["SELECT *, min(w) OVER (PARTITION BY k) FROM (SELECT *, count(*) OVER (PARTITION BY k, w) AS n FROM u)"],
    declines: ["SELECT *, min(w) OVER (PARTITION BY k, w) FROM (SELECT *, count(*) OVER (PARTITION BY k) AS n FROM u)"],
  },
  EliminateLimits: {
    fires: ["SELECT * FROM (SELECT * FROM u LIMIT 3) LIMIT 2", "SELECT max(k) FROM u LIMIT 1"],
    declines: ["SELECT * FROM range(3) LIMIT 2"],
  },
  OptimizeRepartition: {
    fires: ["SELECT * FROM u DISTRIBUTE BY 'x'"],
    declines: ["SELECT * FROM u DISTRIBUTE BY 'x', k"],
  },
  FoldablePropagation: {
    fires: ["SELECT k, one + w FROM (SELECT 1L AS one, k, w FROM u DISTRIBUTE BY k)"],
    declines: ["SELECT v, one FROM t LEFT JOIN (SELECT 1 AS one, k FROM u) o ON t.k = o.k"],
  },
  EliminateDistinct: { fires: ["SELECT max(DISTINCT w) FROM u"], declines: ["SELECT sum(DISTINCT w) FROM u"] },
  NullPropagation: {
    fires: ["SELECT id + NULL, coalesce(NULL, id, 0L), id IS NULL FROM range(2)", "SELECT count(id) FROM range(2)"],
    declines: ["SELECT coalesce(k, 0L), k IS NULL, k <=> w FROM u"],
  },
  OptimizeIn: {
    fires: ["SELECT s IN ('a', 'a'), s IN ('a', 'b', 'a') FROM t"],
    declines: ["SELECT k IN (w, v) FROM t JOIN u USING (k)"],
  },
  ConstantFolding: {
    fires: ["SELECT k + 2 * 3 FROM u"],
    declines: ["SELECT rand(1L), if(s = 'never', 1D / 0D, d) FROM t"],
  },
  ReorderAssociativeOperator: { fires: ["SELECT 1L + k + 2L FROM u"], declines: ["SELECT 1D + d + 2D FROM t"] },
  LikeSimplification: {
    fires: ["SELECT s LIKE 'a%', s LIKE '%a', s LIKE '%a%' FROM t"],
    declines: ["SELECT s LIKE 'a_', s LIKE 'a\\\\%' FROM t"],
  },
  BooleanSimplification: {
    fires: [
      "SELECT NOT (k > w OR k IS NULL), true AND k = w FROM u",
      "SELECT v FROM t JOIN u ON (t.k = u.k AND v > w) OR (t.k = u.k AND v < w)",
    ],
    declines: ["SELECT k = w OR NOT (k = w), rand(1) < 0.5D AND k > w FROM u"],
  },
  SimplifyConditionals: {
    fires: ["SELECT CASE WHEN false THEN v WHEN k > v THEN k WHEN true THEN 0L END, if(k > v, true, false) FROM t"],
    declines: ["SELECT CASE WHEN k > v THEN k END FROM t"],
  },
  PushFoldableIntoBranches: {
    fires: ["SELECT if(k > w, 1L, w) = 1L FROM u"],
    declines: ["SELECT if(k > w, k, w) = 1L FROM u"],
  },
  SimplifyBinaryComparison: {
    fires: ["SELECT id <= id, (id > 0L) = true FROM range(2)"],
    declines: ["SELECT k = k FROM u"],
  },
  SimplifyCasts: {
    fires: ["SELECT CAST(CAST(CAST(k AS tinyint) AS int) AS bigint) FROM u"],
    declines: ["SELECT CAST(CAST(d AS int) AS bigint) FROM t"],
  },
  UnwrapCastInBinaryComparison: {
    fires: ["SELECT length(s) > 1L, length(s) < 3000000000L, -3000000000L >= length(s) FROM t"],
    declines: ["SELECT CAST(d AS bigint) > 1L FROM t"],
  },
  CombineConcats: { fires: ["SELECT s || '-' || s FROM t"], declines: ["SELECT upper(s || '-') || s FROM t"] },
  ReplaceNullWithFalseInPredicate: {
    fires: ["SELECT k FROM u WHERE k > w OR NULL"],
    declines: ["SELECT k FROM u WHERE (k > w OR NULL) IS NULL"],
  },
  PruneFilters: {
    fires: ["SELECT * FROM (SELECT * FROM u WHERE k > 1L LIMIT 5) WHERE k > 1L", "SELECT * FROM u WHERE false"],
    declines: ["SELECT * FROM (SELECT * FROM u WHERE k > 1L LIMIT 5) WHERE k > 2L"],
  },
  RemoveRedundantAggregates: {
    fires: ["SELECT DISTINCT k FROM (SELECT DISTINCT k, w FROM u)", "SELECT DISTINCT k, sum(w) FROM u GROUP BY k"],
    declines: ["SELECT DISTINCT sum(w) FROM u GROUP BY k"],
  },
  InferFiltersFromGenerate: { fires: ["SELECT explode(xs) FROM t"], declines: ["SELECT explode_outer(xs) FROM t"] },
  InferFiltersFromConstraints: {
    fires: ["SELECT v, w FROM t JOIN u ON t.k = u.k WHERE u.k > 1L", "SELECT v, w FROM t LEFT JOIN u ON t.k = u.k"],
    declines: ["SELECT v, w FROM t FULL JOIN u ON t.k = u.k", "SELECT v, w FROM t JOIN u ON t.k <=> u.k"],
  },
  PushExtraPredicateThroughJoin: {
    fires: ["SELECT v, w FROM t JOIN u ON (v = 10L AND w = 1L) OR (v = 20L AND w = 2L)"],
    declines: ["SELECT v, w FROM t JOIN u ON v = 10L OR w = 2L"],
  },
  EliminateSorts: {
    fires: [
      "SELECT k, sum(v) FROM (SELECT * FROM t ORDER BY s) GROUP BY k",
      "SELECT * FROM (SELECT * FROM u ORDER BY k) SORT BY w",
    ],
    declines: [
      "SELECT k, avg(d) FROM (SELECT * FROM t ORDER BY s) GROUP BY k",
      "SELECT max(v) FROM (SELECT * FROM t ORDER BY s LIMIT 2)",
    ],
  },
  RewriteDistinctAggregates: {
    fires: [
      "SELECT k, count(DISTINCT v), count(DISTINCT s), count(d) FROM t GROUP BY k",
      "SELECT count(DISTINCT v) FILTER (WHERE k > 1L) FROM t",
    ],
    declines: ["SELECT count(DISTINCT v), sum(DISTINCT v) FROM t"],
  },
  OptimizeOneRowPlan: {
    fires: ["SELECT max(k) AS top FROM u ORDER BY top"],
    declines: ["SELECT max(w) AS top FROM u GROUP BY k ORDER BY top"],
  },
  InferWindowGroupLimit: {
    fires: ["SELECT * FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY w) AS r FROM u) WHERE r < 2"],
    declines: [
      "SELECT * FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY w) AS r FROM u) WHERE r < 2000",
      "SELECT * FROM (SELECT rank() OVER x AS r, lead(w) OVER x FROM u WINDOW x AS (PARTITION BY k ORDER BY w)) WHERE r < 2",
    ],
  },
};
