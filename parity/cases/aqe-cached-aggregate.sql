-- about: An adaptive query over a cached aggregate, in a union.
-- submit: --master local[1] --driver-memory 640m
-- submit: --conf spark.sql.shuffle.partitions=9
CACHE TABLE t AS SELECT pmod(hash(id), 300000) AS k, sum(id) AS total FROM range(0, 1200000, 1, 3) GROUP BY 1;
SELECT k % 4 AS g, count(*) AS n FROM (SELECT k FROM t WHERE total > 1000000 UNION ALL SELECT id FROM range(0, 1000, 1, 2)) GROUP BY 1 ORDER BY 1;
