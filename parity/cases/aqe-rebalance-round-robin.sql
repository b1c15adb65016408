-- about: A rebalance without columns evens out uneven input.
-- submit: --master local[1] --driver-memory 710m
-- submit: --conf spark.sql.shuffle.partitions=11
-- submit: --conf spark.sql.adaptive.advisoryPartitionSizeInBytes=3m
-- sink: noop
SELECT /*+ REBALANCE */ id, xxhash64(id) AS v FROM range(0, 2000000, 1, 8) WHERE id < 600000 OR id % 50 = 0;
