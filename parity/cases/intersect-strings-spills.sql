-- about: INTERSECT on nullable strings compares them null-safely.
-- submit: --master local[1] --driver-memory 485m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.15
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
SELECT count(*) AS n FROM (SELECT CASE WHEN id % 50 > 0 THEN concat('sku/', hash(id)) END AS sku FROM range(0, 800000, 1, 2) INTERSECT SELECT CASE WHEN id % 70 > 0 THEN concat('sku/', hash(id * 3)) END FROM range(0, 400000, 1, 2));
