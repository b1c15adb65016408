-- about: A join's broadcast chooses the folders that are read below an aggregate.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.files.maxPartitionBytes=4m
CREATE TABLE by_broadcast USING parquet PARTITIONED BY (day) AS SELECT id, id % 97 AS price, CAST(id % 10 AS int) AS day FROM range(0, 24000, 1, 1);
CREATE TEMP VIEW items AS SELECT CAST(id AS int) AS item, id % 7 AS kind, concat('n', id) AS name FROM range(0, 500, 1, 2);
SELECT /*+ BROADCAST(i) */ name, n FROM (SELECT day, count(DISTINCT price) AS n FROM by_broadcast GROUP BY day) JOIN items i ON day = item WHERE kind = 2 ORDER BY name;
