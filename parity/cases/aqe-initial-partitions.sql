-- about: AQE starts from 90 partitions, and merges them under a least number.
-- submit: --master local[1] --driver-memory 780m
-- submit: --conf spark.sql.adaptive.coalescePartitions.initialPartitionNum=90
-- submit: --conf spark.sql.adaptive.coalescePartitions.minPartitionNum=7
-- sink: noop
SELECT /*+ REPARTITION(k) */ * FROM (SELECT pmod(hash(id), 10000) AS k, xxhash64(id) AS v FROM range(0, 1200000, 1, 3)) SORT BY v;
