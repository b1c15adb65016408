-- about: An aggregate takes storage memory down to a small protected region.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.storageFraction=0.2
-- sink: noop
CACHE TABLE t AS SELECT xxhash64(id) AS a, rand(2) AS b, CAST(rand(3) AS float) AS c FROM range(0, 4500000, 1, 30);
SELECT hash(id) AS k, count(*) AS n FROM range(0, 1800000, 1, 1) GROUP BY 1;
