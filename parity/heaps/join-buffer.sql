-- about: A sort-merge join buffers every row of its one key.
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=4
-- sink: noop
SELECT /*+ MERGE(b) */ a.id, b.pad FROM range(0, 10, 1, 2) a JOIN (SELECT id % 1 + 3 AS k, rpad(CAST(id AS string), 600, 'x') AS pad FROM range(0, 650000, 1, 2)) b ON a.id = b.k;
