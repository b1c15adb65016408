-- about: Forced skew handling pays for another shuffle below the aggregate.
-- submit: --master local[1] --driver-memory 680m
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=16
-- submit: --conf spark.sql.adaptive.forceOptimizeSkewedJoin=true
-- submit: --conf spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=2m
-- submit: --conf spark.sql.adaptive.advisoryPartitionSizeInBytes=3m
-- sink: noop
SELECT f.k, max(f.x) AS top, count(d.name) AS n FROM (SELECT CASE WHEN id % 8 > 0 THEN 3 ELSE id % 20000 END AS k, rand(5) AS x FROM range(0, 1200000, 1, 12)) f JOIN (SELECT id AS k, hex(id) AS name FROM range(0, 20000, 1, 2)) d ON f.k = d.k GROUP BY f.k;
