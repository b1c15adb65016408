-- about: The sort under a cache holds memory while each block grows.
-- submit: --master local[1] --driver-memory 510m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.25
-- submit: --conf spark.sql.shuffle.partitions=4
CACHE TABLE t AS SELECT * FROM (SELECT id, rand(6) AS x, hex(xxhash64(id)) AS code FROM range(0, 1600000, 1, 4)) DISTRIBUTE BY id SORT BY x;
SELECT count(*) AS n, max(id) AS last FROM t;
