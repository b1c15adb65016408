-- about: For a shuffled join, a query of its own chooses the folders.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.files.maxPartitionBytes=4m
-- submit: --conf spark.sql.optimizer.dynamicPartitionPruning.reuseBroadcastOnly=false
CREATE TABLE by_query USING parquet PARTITIONED BY (day) AS SELECT id, id % 97 AS price, CAST(id % 10 AS int) AS day FROM range(0, 24000, 1, 1);
CREATE TEMP VIEW items AS SELECT CAST(id AS int) AS item, id % 7 AS kind, concat('n', id) AS name FROM range(0, 500, 1, 2);
SELECT /*+ MERGE(i) */ name, n FROM (SELECT day, count(DISTINCT price) AS n FROM by_query GROUP BY day) JOIN items i ON day = item WHERE kind = 2 ORDER BY name;
