-- about: Two keys with nulls, spilled, keep their order.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.3
SELECT count(*) AS n, sum(hash(id, place)) AS checksum FROM (SELECT *, monotonically_increasing_id() AS place FROM (SELECT id, CASE WHEN id % 7 > 0 THEN pmod(hash(id), 500) END AS a, rand(5) AS b FROM range(0, 1800000, 1, 1) SORT BY a DESC NULLS FIRST, b));
