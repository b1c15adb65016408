-- about: A serialized cache of mixed columns overflows to disk.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.25
CACHE TABLE t OPTIONS ('storageLevel' 'MEMORY_AND_DISK_SER') AS SELECT id, hash(id) AS h, md5(CAST(id AS string)) AS digest, id % 2 = 0 AS even, rand(9) AS x FROM range(0, 1500000, 1, 10);
SELECT count(*) AS n, max(h) AS top, count(digest) AS digests FROM t;
