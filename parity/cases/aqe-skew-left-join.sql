-- about: AQE splits the preserved side of a left join.
-- submit: --master local[1] --driver-memory 700m
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=12
-- submit: --conf spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=4m
-- submit: --conf spark.sql.adaptive.advisoryPartitionSizeInBytes=4m
SELECT count(*) AS n, sum(hash(f.x, d.name)) AS checksum FROM (SELECT CASE WHEN id % 4 > 0 THEN 7 ELSE id % 5000 END AS k, rand(2) AS x FROM range(0, 2000000, 1, 10)) f LEFT JOIN (SELECT id AS k, CAST(id * id AS string) AS name FROM range(0, 4000, 1, 2)) d ON f.k = d.k;
