-- about: A semi join becomes a broadcast, beside a scalar subquery.
-- submit: --master local[1] --driver-memory 860m
-- submit: --conf spark.sql.shuffle.partitions=30
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=1m
SELECT count(*) AS n, sum(v) AS total FROM (SELECT pmod(hash(id), 400000) AS k, id AS v FROM range(0, 1000000, 1, 5)) WHERE k IN (SELECT id FROM range(0, 400000, 1, 4) WHERE id % 97 = 0) AND v > (SELECT avg(id) FROM range(0, 1000, 1, 2));
