-- about: A correlated NOT EXISTS with an inequality is an anti join that spills.
-- submit: --master local[1] --driver-memory 535m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.11
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
SELECT count(*) AS n, sum(hash(o.x)) AS checksum FROM (SELECT pmod(hash(id), 600000) AS k, rand(1) AS x FROM range(0, 1200000, 1, 3)) o WHERE NOT EXISTS (SELECT 1 FROM (SELECT id * 2 AS k, rand(2) AS y FROM range(0, 300000, 1, 2)) r WHERE r.k = o.k AND r.y > o.x);
