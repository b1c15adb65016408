-- about: The driver builds a broadcast table with string keys.
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=4
-- sink: noop
SELECT /*+ BROADCAST(b) */ a.id, b.pad FROM range(0, 100, 1, 1) a JOIN (SELECT CAST(id AS string) AS k, rpad(CAST(id AS string), 500, 'x') AS pad FROM range(0, 900000, 1, 8)) b ON CAST(a.id AS string) = b.k;
