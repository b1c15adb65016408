-- about: A scalar subquery scans its partitions in rounds, and gathers a top row with a shuffle.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
SELECT (SELECT sum(price) FROM sales WHERE store = 3 GROUP BY store), (SELECT id FROM sales ORDER BY price DESC, id LIMIT 1), (SELECT id FROM sales WHERE id = 59999 LIMIT 1) FROM range(0, 1, 1, 1);
