-- about: One key has every row on the buffered side of a sort-merge join.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- submit: --conf spark.memory.fraction=0.2
-- sink: noop
SELECT a.id, b.note FROM range(0, 4, 1, 2) a JOIN (SELECT sign(id + 1) AS k, concat(id, repeat('.', 1500)) AS note FROM range(0, 330000, 1, 4)) b ON a.id = b.k;
