-- about: A shuffled hash join with a long key, whose pool is nearly the whole heap.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=1
-- submit: --conf spark.memory.fraction=0.95
-- sink: noop
SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.note FROM range(0, 1000, 1, 2) a JOIN (SELECT id * 3 AS k, rpad(CAST(id AS string), 200, '.') AS note FROM range(0, 800000, 1, 4)) b ON a.id = b.k;
