-- about: A hash aggregate on two keys spills from a small off-heap pool.
-- submit: --master local[1] --driver-memory 600m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.offHeap.enabled=true
-- submit: --conf spark.memory.offHeap.size=36m
-- submit: --conf spark.sql.shuffle.partitions=3
SELECT count(*) AS n, sum(hash(a, b, total)) AS checksum FROM (SELECT pmod(hash(id), 3000) AS a, date_add(DATE '2015-03-01', pmod(hash(id, 5), 400)) AS b, sum(id) AS total FROM range(0, 1500000, 1, 2) GROUP BY 1, 2);
