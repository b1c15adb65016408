-- about: Correlated subqueries become an aggregate, outer joins and an anti join.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
CREATE TEMP VIEW items AS SELECT CAST(id AS int) AS item, id % 7 AS kind, concat('n', id) AS name FROM range(0, 500, 1, 2);
SELECT count(*), sum(n) FROM (SELECT (SELECT count(*) FROM items i WHERE i.item = a.store AND kind = 2) AS n FROM sales a
  WHERE price > (SELECT 1.8 * avg(price) FROM sales b WHERE b.item = a.item) AND NOT EXISTS (SELECT 1 FROM items i WHERE i.item = a.item AND kind > a.store));
