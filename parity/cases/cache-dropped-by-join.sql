-- about: A join's sorts drop blocks of a memory-only table that it has just read.
-- submit: --master local[1] --driver-memory 570m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.22
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- submit: --conf spark.memory.storageFraction=0.35
CACHE TABLE t OPTIONS ('storageLevel' 'MEMORY_ONLY') AS SELECT hash(id) AS k, rand(1) AS x, hex(xxhash64(id)) AS code FROM range(0, 1300000, 1, 26);
SELECT count(*) AS n, sum(hash(t.x, t.code, d.id)) AS checksum FROM t JOIN (SELECT id, hash(id * 9) AS k FROM range(0, 100000, 1, 2)) d ON t.k = d.k;
