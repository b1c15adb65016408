-- about: A compressed, serialized cache of arrays and text keeps what fits.
-- submit: --master local[1] --driver-memory 470m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.1
-- submit: --conf spark.rdd.compress=true
-- submit: --conf spark.sql.inMemoryColumnarStorage.batchSize=2500
CACHE TABLE t OPTIONS ('storageLevel' 'MEMORY_ONLY_SER') AS SELECT id, array(hash(id), hash(id, 1), 7) AS parts, concat('https://example.org/item/', hash(id)) AS url FROM range(0, 900000, 1, 30);
SELECT count(*) AS n, sum(size(parts)) AS parts, max(length(url)) AS longest FROM t;
