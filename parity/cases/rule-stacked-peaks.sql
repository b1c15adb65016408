-- about: One task's peak counts two broadcasts, an aggregate and a window's sort.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TEMP VIEW sales AS SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3);
CREATE TEMP VIEW items AS SELECT CAST(id AS int) AS item, id % 7 AS kind, concat('n', id) AS name FROM range(0, 500, 1, 2);
SELECT sum(place * total) FROM (SELECT total, rank() OVER (PARTITION BY store ORDER BY total) AS place FROM (SELECT /*+ BROADCAST(a, b) */ store, a.kind, sum(price + b.kind) AS total
  FROM (SELECT /*+ REPARTITION(3, store) */ * FROM sales) s JOIN items a ON s.item = a.item JOIN items b ON s.store = b.item GROUP BY 1, 2));
