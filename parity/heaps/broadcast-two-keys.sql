-- about: A broadcast with a string and a long for a key, of rows with random numbers.
-- model: kept-out
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT /*+ BROADCAST(b) */ a.id, b.x, b.y FROM range(0, 1000, 1, 2) a JOIN (SELECT hex(hash(id)) AS k, id % 50 AS shop, xxhash64(id) AS x, xxhash64(id, 1) AS y FROM range(0, 2500000, 1, 6)) b ON hex(a.id) = b.k AND a.id % 50 = b.shop;
