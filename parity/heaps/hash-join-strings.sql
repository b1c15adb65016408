-- about: A shuffled hash join with a string key.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=1
-- sink: noop
SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.note FROM range(0, 1000, 1, 2) a JOIN (SELECT CAST(id AS string) AS k, rpad(CAST(id AS string), 200, '.') AS note FROM range(0, 900000, 1, 4)) b ON CAST(a.id AS string) = b.k;
