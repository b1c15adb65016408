-- about: With low thresholds the rows of one key in a sort-merge join go to disk.
-- submit: --master local[1] --driver-memory 900m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- submit: --conf spark.sql.sortMergeJoinExec.buffer.in.memory.threshold=2000
-- submit: --conf spark.sql.sortMergeJoinExec.buffer.spill.threshold=50000
SELECT count(*) AS n, sum(hash(a.id, b.tag)) AS checksum FROM (SELECT id, id % 4 AS k FROM range(0, 8, 1, 2)) a JOIN (SELECT CASE WHEN id % 10 > 0 THEN 1 ELSE id END AS k, md5(CAST(id AS string)) AS tag FROM range(0, 300000, 1, 3)) b ON a.k = b.k;
