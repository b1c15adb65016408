-- about: A broadcast of narrow rows with a string key.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT /*+ BROADCAST(b) */ a.id, b.v FROM range(0, 1000, 1, 2) a JOIN (SELECT concat('key-', id) AS k, id % 1000 AS v FROM range(0, 3500000, 1, 8)) b ON concat('key-', a.id) = b.k;
