-- about: An aggregate evicts blocks of the table that it is reading.
-- submit: --master local[1] --driver-memory 540m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.2
-- submit: --conf spark.sql.shuffle.partitions=3
-- submit: --conf spark.memory.storageFraction=0.4
CACHE TABLE t AS SELECT pmod(hash(id), 700000) AS k, rand(1) AS x, rand(2) AS y FROM range(0, 2100000, 1, 12);
SELECT count(*) AS n, sum(hash(k, top)) AS checksum FROM (SELECT k, max(x + y) AS top FROM t GROUP BY k);
