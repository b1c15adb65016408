-- about: A left outer join buffers its hot key.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT a.id, b.note FROM range(0, 4, 1, 2) a LEFT JOIN (SELECT sign(id + 1) AS k, rpad(CAST(id AS string), 300, '.') AS note FROM range(0, 700000, 1, 4)) b ON a.id = b.k;
