-- about: A filter with a scalar subquery reaches a scan of files, and not one of a cache.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
CREATE TEMP VIEW items AS SELECT CAST(id AS int) AS item, id % 7 AS kind, concat('n', id) AS name FROM range(0, 500, 1, 2);
CREATE TABLE stored USING parquet AS SELECT * FROM sales;
CACHE TABLE kept AS SELECT * FROM sales;
SELECT count(*) FROM stored a JOIN kept b USING (item) WHERE a.price = (SELECT DISTINCT kind FROM items WHERE item = 3) AND b.id < (SELECT max(item) FROM items);
