-- about: A lazy cache is built by a query that also sorts.
-- submit: --master local[1] --driver-memory 500m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.18
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
CACHE LAZY TABLE t OPTIONS ('storageLevel' 'MEMORY_AND_DISK_SER') AS SELECT xxhash64(id) AS k, hex(hash(id)) AS tag, id % 5 AS kind FROM range(0, 1500000, 1, 5);
SELECT * FROM t SORT BY k;
