-- about: Scalar subqueries over the same rows share one aggregate.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
SELECT id, CASE WHEN (SELECT count(*) FROM sales WHERE price < 20) > 100 THEN (SELECT max(item) FROM sales WHERE price < 20) ELSE (SELECT min(store) FROM sales WHERE price < 20) END,
  (SELECT sum(item) FROM sales WHERE price > 50), (SELECT count(DISTINCT store) FROM sales WHERE price > 50) FROM range(0, 2, 1, 1);
