-- about: A filter on a renamed grouping key stays above a window on that key.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
SELECT count(*), sum(place) FROM (SELECT store AS s, item, rank() OVER (PARTITION BY store ORDER BY sum(price)) AS place FROM sales GROUP BY store, item) WHERE s < 5;
