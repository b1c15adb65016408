-- about: A filter on the bucket column reads only its buckets' files.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.files.maxPartitionBytes=4m
CREATE TABLE pruned_sales USING parquet CLUSTERED BY (item) INTO 8 BUCKETS AS SELECT * FROM (SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3));
SELECT store % 2, sum(price) FROM pruned_sales WHERE item IN (7, 8) GROUP BY 1 ORDER BY 1;
