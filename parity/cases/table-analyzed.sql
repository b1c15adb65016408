-- about: A partitioned table is broadcast only once it has been analyzed.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.shuffle.partitions=4
-- submit: --conf spark.sql.adaptive.enabled=false
CREATE TABLE analyzed USING parquet PARTITIONED BY (day) AS SELECT id, id % 97 AS price, CAST(id % 10 AS int) AS day FROM range(0, 24000, 1, 1);
SELECT count(*), sum(price) FROM range(0, 1400000, 1, 2) JOIN analyzed USING (id);
ANALYZE TABLE analyzed COMPUTE STATISTICS NOSCAN;
SELECT count(*), sum(price) FROM range(0, 1400000, 1, 2) JOIN analyzed USING (id);
