-- about: The map of a full outer hash join outgrows the off-heap pool.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=2
-- submit: --conf spark.memory.offHeap.enabled=true
-- submit: --conf spark.memory.offHeap.size=24m
-- sink: noop
SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.x FROM range(0, 5000, 1, 2) a FULL JOIN (SELECT id * 3 AS k, rand(1) AS x FROM range(0, 1000000, 1, 2)) b ON a.id = b.k;
