-- about: A semi join with a condition buffers its hot key.
-- model: kept-out
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT a.id FROM range(0, 4, 1, 2) a LEFT SEMI JOIN (SELECT sign(id + 1) AS k, rpad(CAST(id AS string), 100, '.') AS note FROM range(0, 2000000, 1, 4)) b ON a.id = b.k AND length(b.note) < a.id;
