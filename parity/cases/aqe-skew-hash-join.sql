-- about: AQE splits the streamed side of a shuffled hash join on strings.
-- submit: --master local[1] --driver-memory 690m
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=18
-- submit: --conf spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=1500k
-- submit: --conf spark.sql.adaptive.advisoryPartitionSizeInBytes=1500k
SELECT /*+ SHUFFLE_HASH(d) */ count(*) AS n, sum(hash(f.x, d.id)) AS checksum FROM (SELECT CASE WHEN id % 6 > 0 THEN 'u42' ELSE concat('u', id % 9000) END AS u, rand(3) AS x FROM range(0, 800000, 1, 16)) f JOIN (SELECT id, concat('u', id) AS u FROM range(0, 9000, 1, 3)) d ON f.u = d.u;
