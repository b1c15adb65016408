-- about: Collecting the side to broadcast passes the result limit.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.driver.maxResultSize=6m
SELECT /*+ BROADCAST(d) */ max(d.x) AS top FROM range(0, 1000, 1, 1) f JOIN (SELECT xxhash64(id) AS k, rand(2) AS x FROM range(0, 600000, 1, 6)) d ON f.id = d.k;
