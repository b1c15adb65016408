-- about: Three sorts on one key share a task.
-- submit: --master local[1] --driver-memory 620m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.16
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=1
SELECT count(*) AS n, sum(hash(a.x, b.y, c.z)) AS checksum FROM (SELECT hash(id) AS k, rand(1) AS x FROM range(0, 700000, 1, 2)) a JOIN (SELECT hash(id + 1000) AS k, CAST(id AS string) AS y FROM range(0, 600000, 1, 2)) b ON a.k = b.k LEFT JOIN (SELECT hash(id * 2) AS k, id AS z FROM range(0, 500000, 1, 2)) c ON a.k = c.k;
