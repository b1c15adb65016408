-- about: A window buffers its hot partition beside the sort that feeds it.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=4
-- sink: noop
SELECT *, sum(x) OVER (PARTITION BY k) AS total FROM (SELECT CASE WHEN id % 5 > 0 THEN -1 ELSE id % 300 END AS k, id AS x, rpad(CAST(id AS string), 64, '#') AS pad FROM range(0, 1400000, 1, 4));
