-- about: An off-heap cache overflows its pool, and the rest goes to disk.
-- submit: --master local[1] --driver-memory 800m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.offHeap.enabled=true
-- submit: --conf spark.memory.offHeap.size=30m
CACHE TABLE t OPTIONS ('storageLevel' 'OFF_HEAP') AS SELECT xxhash64(id) AS a, rand(4) AS b, CAST(id % 6 AS string) AS c, CASE WHEN id % 3 = 0 THEN hash(id) END AS d FROM range(0, 2200000, 1, 22);
SELECT c, count(d) AS n FROM t WHERE b < 0.5 GROUP BY c ORDER BY c;
