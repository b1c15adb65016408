-- about: Two sides whose conditions differ only in order share their shuffle.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
SELECT count(*) FROM (SELECT id FROM sales WHERE price < 30 AND store > 9) JOIN (SELECT id FROM sales WHERE store > 9 AND price < 30) USING (id);
