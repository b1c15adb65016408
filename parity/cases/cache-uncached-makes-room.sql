-- about: Dropping one table leaves room, so that a third evicts only part of the second.
-- submit: --master local[1] --driver-memory 630m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.12
-- submit: --conf spark.sql.inMemoryColumnarStorage.compressed=false
CACHE TABLE a AS SELECT id, id % 3 AS m FROM range(0, 1000000, 1, 10);
CACHE TABLE b OPTIONS ('storageLevel' 'MEMORY_ONLY') AS SELECT id, CAST(id AS int) AS i FROM range(0, 1600000, 1, 16);
UNCACHE TABLE a;
CACHE TABLE c AS SELECT id, repeat('z', CAST(id % 20 AS int)) AS z FROM range(0, 1400000, 1, 20);
SELECT count(*) AS n, sum(length(z)) AS letters FROM c;
