-- about: DISTINCT with two tasks sharing the pool.
-- submit: --master local[2] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=10
SELECT count(*) AS n FROM (SELECT DISTINCT pmod(hash(id), 50000) AS a, id % 11 AS b FROM range(0, 1500000, 1, 6));
