-- about: Tables with the same buckets join and aggregate with no shuffle.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
CREATE TABLE even_sales USING parquet CLUSTERED BY (item) INTO 5 BUCKETS AS SELECT * FROM (SELECT id, CAST(id % 500 AS int) AS item, CAST(pmod(hash(id), 40) AS int) AS store, id % 97 AS price FROM range(0, 60000, 1, 3));
CREATE TABLE even_items USING parquet CLUSTERED BY (item) INTO 5 BUCKETS AS SELECT * FROM (SELECT CAST(id AS int) AS item, id % 7 AS kind, concat('n', id) AS name FROM range(0, 500, 1, 2));
SELECT max(total), count(*) FROM (SELECT item, sum(price * kind) AS total FROM even_sales JOIN even_items USING (item) GROUP BY item);
