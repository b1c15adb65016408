-- about: Small map tasks fit, but the one reducer does not.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=1
-- sink: noop
SELECT id * 7919 % 2000003 AS k, avg(id) AS mean, min(id) AS low, sum(CAST(id AS decimal(12, 0))) AS total FROM range(0, 1600000, 1, 8) GROUP BY 1;
