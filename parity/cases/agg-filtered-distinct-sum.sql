-- about: A distinct sum beside a filtered count, on nullable keys.
-- submit: --master local[1] --driver-memory 565m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.1
-- submit: --conf spark.sql.shuffle.partitions=2
SELECT k, sum(DISTINCT v) AS total, count(*) FILTER (WHERE v % 2 = 0) AS evens FROM (SELECT nullif(id % 40, 0) AS k, pmod(hash(id), 30000) AS v FROM range(0, 1000000, 1, 2)) GROUP BY k ORDER BY k;
