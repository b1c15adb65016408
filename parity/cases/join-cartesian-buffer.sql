-- about: A cartesian product buffers its right partition in tracked pages.
-- submit: --master local[1] --driver-memory 820m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.cartesianProductExec.buffer.spill.threshold=30000
SELECT count(*) AS n, sum(hash(a.id, b.x)) AS checksum FROM range(0, 6, 1, 2) a CROSS JOIN (SELECT rand(2) AS x FROM range(0, 200000, 1, 2)) b;
