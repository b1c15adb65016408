-- about: An anti join with a condition buffers its hot key.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT a.id FROM range(0, 4, 1, 2) a LEFT ANTI JOIN (SELECT sign(id + 1) AS k, rpad(CAST(id AS string), 600, '.') AS note FROM range(0, 600000, 1, 4)) b ON a.id = b.k AND length(b.note) < a.id;
