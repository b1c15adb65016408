-- about: Two cores each buffer a hot key of a right outer join, under an aggregate.
-- model: fitted
-- submit: --master local[2]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT count(*) AS n, max(length(b.note) + a.id) AS longest FROM (SELECT id % 2 * 2 AS k, rpad(CAST(id AS string), 800, '.') AS note FROM range(0, 560000, 1, 4)) b RIGHT JOIN range(0, 40, 1, 2) a ON a.id % 4 = b.k;
