-- about: A full outer join with a hot key of 2.7 million rows of 160 bytes, on two cores.
-- model: fitted
-- submit: --master local[2]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT a.id, b.note FROM range(0, 4, 1, 2) a FULL JOIN (SELECT sign(id + 1) AS k, rpad(CAST(id AS string), 136, '.') AS note FROM range(0, 2700000, 1, 4)) b ON a.id = b.k;
