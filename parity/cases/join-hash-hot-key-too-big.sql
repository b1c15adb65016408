-- about: One key's rows overflow a shuffled hash join, however many partitions there are.
-- submit: --master local[1] --driver-memory 640m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.08
-- submit: --conf spark.sql.shuffle.partitions=40
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- sink: noop
SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.tag FROM range(0, 50, 1, 2) a JOIN (SELECT IF(id % 10 > 0, 5L, id) AS k, hex(xxhash64(id)) AS tag FROM range(0, 700000, 1, 4)) b ON a.id = b.k;
