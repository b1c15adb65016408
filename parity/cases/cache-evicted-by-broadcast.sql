-- about: A broadcast table takes its room from cached blocks.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.08
CACHE TABLE t AS SELECT rand(1) AS x, rand(2) AS y FROM range(0, 3000000, 1, 40);
SELECT /*+ BROADCAST(d) */ count(*) AS n, sum(length(d.name)) AS letters FROM range(0, 200000, 1, 2) f JOIN (SELECT id * 7 AS k, md5(CAST(id AS string)) AS name FROM range(0, 180000, 1, 2)) d ON f.id = d.k;
