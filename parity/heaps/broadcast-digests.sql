-- about: A broadcast with a string key, of rows that do not compress.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT /*+ BROADCAST(b) */ a.id, b.digest FROM range(0, 1000, 1, 2) a JOIN (SELECT CAST(id AS string) AS k, sha2(CAST(id AS string), 512) AS digest FROM range(0, 1000000, 1, 8)) b ON CAST(a.id AS string) = b.k;
