-- about: With a local map threshold AQE swaps a sort-merge join for a shuffled hash join.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=10
-- submit: --conf spark.sql.adaptive.advisoryPartitionSizeInBytes=6m
-- submit: --conf spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=32m
-- sink: noop
SELECT a.k, a.x, b.y FROM (SELECT id * 3 AS k, rand(1) AS x FROM range(0, 1500000, 1, 3)) a JOIN (SELECT id * 5 AS k, rand(2) AS y FROM range(0, 500000, 1, 2)) b ON a.k = b.k;
