-- about: EXCEPT is an anti join and an aggregate, which compete in one task.
-- submit: --master local[1] --driver-memory 490m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.17
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
SELECT count(*) AS n, sum(hash(a, b)) AS checksum FROM (SELECT hash(id) AS a, id % 1000 AS b FROM range(0, 1300000, 1, 3) EXCEPT SELECT hash(id * 4), id * 4 % 1000 FROM range(0, 300000, 1, 2));
