-- about: The second sort of a join forces the first one to disk.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
SELECT count(*) AS n, sum(hash(a.pad, b.pad)) AS checksum FROM (SELECT hash(id) AS k, rpad(CAST(id AS string), 90, 'a') AS pad FROM range(0, 1300000, 1, 2)) a JOIN (SELECT hash(id + 300000) AS k, rpad(CAST(id AS string), 70, 'b') AS pad FROM range(0, 1300000, 1, 3)) b ON a.k = b.k;
