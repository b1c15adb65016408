-- about: Two Bloom filters come from one subquery, under AQE.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold=100k
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
CREATE TEMP VIEW items AS SELECT CAST(id AS int) AS item, id % 7 AS kind, concat('n', id) AS name FROM range(0, 500, 1, 2);
SELECT count(*), sum(price) FROM sales s JOIN items i ON s.item = i.item AND s.price = i.kind WHERE kind < 3;
