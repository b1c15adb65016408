-- about: An aggregate and a subquery that are each written twice run once.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
WITH best AS (SELECT store, sum(price) AS total FROM sales GROUP BY store HAVING total > (SELECT avg(price) * 1500 FROM sales))
SELECT count(*), sum(a.total - b.total) FROM best a JOIN best b ON a.store = b.store + 1;
