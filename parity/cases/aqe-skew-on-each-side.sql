-- about: Each side of an inner join has its own hot key, and AQE splits both.
-- submit: --master local[1] --driver-memory 750m
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=24
-- submit: --conf spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=1m
-- submit: --conf spark.sql.adaptive.advisoryPartitionSizeInBytes=2m
SELECT count(*) AS n, sum(hash(a.x, b.y)) AS checksum FROM (SELECT CASE WHEN id % 3 > 0 THEN 11 ELSE 100 + id END AS k, rand(1) AS x FROM range(0, 900000, 1, 9) UNION ALL SELECT 12, 0.5D) a JOIN (SELECT CASE WHEN id = 0 THEN 11 WHEN id % 4 > 0 THEN 12 ELSE 100 + id END AS k, xxhash64(id) AS y FROM range(0, 700000, 1, 7)) b ON a.k = b.k;
