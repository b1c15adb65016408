-- about: A broadcast of wide rows with a long key.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT /*+ BROADCAST(b) */ a.id, b.note FROM range(0, 1000, 1, 2) a JOIN (SELECT id AS k, rpad(CAST(id AS string), 1000, '.') AS note FROM range(0, 200000, 1, 8)) b ON a.id = b.k;
