-- about: A second cached table evicts the first, which goes to disk.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
CACHE TABLE a AS SELECT rand(1) AS x, rand(2) AS y, rand(3) AS z FROM range(0, 3600000, 1, 18);
CACHE TABLE b AS SELECT rand(4) AS x, xxhash64(id) AS y FROM range(0, 5000000, 1, 14);
SELECT count(*) AS n, max(x) AS top FROM b;
