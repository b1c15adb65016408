-- about: A right outer join on two keys streams its right side, which spills.
-- submit: --master local[1] --driver-memory 580m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.15
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=3
SELECT count(*) AS n, count(a.x) AS found, sum(length(b.note)) AS letters FROM (SELECT id % 900 AS p, id DIV 900 AS q, rand(1) AS x FROM range(0, 300000, 1, 2)) a RIGHT JOIN (SELECT pmod(hash(id), 1000) AS p, pmod(hash(id, 9), 500) AS q, concat('order ', hex(xxhash64(id)), ' of the day') AS note FROM range(0, 1500000, 1, 4)) b ON a.p = b.p AND a.q = b.q;
