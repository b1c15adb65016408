-- about: A broadcast with a long key, of rows that do not compress.
-- model: kept-out
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT /*+ BROADCAST(b) */ a.id, b.digest FROM range(0, 1000, 1, 2) a JOIN (SELECT id * 7 AS k, sha2(CAST(id AS string), 384) AS digest FROM range(0, 1200000, 1, 5)) b ON a.id = b.k;
