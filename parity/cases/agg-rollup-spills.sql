-- about: A rollup makes three rows of each, and its aggregate spills.
-- submit: --master local[1] --driver-memory 540m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.16
-- submit: --conf spark.sql.shuffle.partitions=5
-- sink: noop
SELECT a, b, count(*) AS n, max(x) AS top FROM (SELECT pmod(hash(id), 90000) AS a, CAST(id % 17 AS string) AS b, rand(8) AS x FROM range(0, 700000, 1, 1)) GROUP BY ROLLUP (a, b);
