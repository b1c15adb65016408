-- about: A Bloom filter that is too small for its keys lets the same rows through.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold=100k
-- submit: --conf spark.sql.optimizer.runtime.bloomFilter.expectedNumItems=200
-- submit: --conf spark.sql.optimizer.runtime.bloomFilter.numBits=1000
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
CREATE TEMP VIEW items AS SELECT CAST(id AS int) AS item, id % 7 AS kind, concat('n', id) AS name FROM range(0, 500, 1, 2);
SELECT count(*), sum(price) FROM sales s JOIN items i ON s.id = i.item * 100 WHERE kind < 3;
