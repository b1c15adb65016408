-- about: Sums of wide decimals, by a double, without the fast map.
-- submit: --master local[1] --driver-memory 590m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.11
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT k, sum(price) AS total, avg(price) AS mean FROM (SELECT round(rand(3) * 4000, 2) AS k, CAST(id % 9999 AS decimal(20, 2)) AS price FROM range(0, 600000, 1, 2)) GROUP BY k;
