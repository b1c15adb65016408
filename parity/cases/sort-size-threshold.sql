-- about: A threshold in bytes forces spills although memory is free.
-- submit: --master local[1] --driver-memory 1500m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.shuffle.spill.maxSizeInBytesForSpillThreshold=12m
-- submit: --conf spark.buffer.pageSize=1m
-- sink: noop
SELECT CAST(rand(11) AS float) AS score, id, sha1(CAST(id % 4000 AS string)) AS token FROM range(0, 600000, 1, 1) SORT BY score;
