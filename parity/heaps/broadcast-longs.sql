-- about: A broadcast of five million narrow rows with a long key.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT /*+ BROADCAST(b) */ a.id, b.v FROM range(0, 1000, 1, 2) a JOIN (SELECT id * 3 AS k, id % 1000 AS v FROM range(0, 5000000, 1, 8)) b ON a.id = b.k;
