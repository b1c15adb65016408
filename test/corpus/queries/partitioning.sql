-- These answers depend on how rows are partitioned, so they run only with the recorded settings.
SELECT id, spark_partition_id(), monotonically_increasing_id() FROM range(0, 10, 1, 3)
SELECT id, rand(0), rand(42), random(-7), rand(9007199254740993) FROM range(0, 6, 1, 2)
SELECT id, randn(3), randn(3) FROM range(0, 6, 1, 2)
SELECT id, IF(id % 2 = 0, rand(1), -1) r, rand(5) - rand(5) same FROM range(0, 8, 1, 1)
SELECT id, rand(2) r FROM range(0, 20, 1, 2) WHERE rand(9) < 0.4
SELECT sum(n), sum(fare) FROM (SELECT CAST(rand(11) * 1000 AS INT) n, round(rand(3) * 500 + 80, 2) fare FROM range(0, 10000, 1, 4))
SELECT r = r same, r < 1 small FROM (SELECT rand() r FROM range(3))
SELECT element_at(array('a', 'b', NULL), CAST(rand(1) * 3 AS INT) + 1) pick FROM range(0, 9, 1, 2)
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(5, id) */ id FROM range(20))
SELECT s, spark_partition_id() FROM (SELECT /*+ REPARTITION(7, s, n) */ s, n FROM words)
SELECT x, spark_partition_id() FROM (SELECT /*+ REPARTITION(7, x) */ x FROM reals)
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3) */ id FROM range(0, 12, 1, 2))
SELECT id, spark_partition_id() FROM (SELECT /*+ COALESCE(2) */ id FROM range(0, 12, 1, 4))
SELECT first(id), last(id), collect_list(id) FROM range(0, 6, 1, 1)
SELECT id FROM range(0, 100, 1, 4) LIMIT 3
SELECT id FROM (SELECT * FROM range(0, 40, 1, 2)) TABLESAMPLE (25 PERCENT) REPEATABLE (7)
SELECT id, nullif(floor(rand(4) * 3), 0) n, rand(6) BETWEEN 0.3 AND 0.7 middle FROM range(0, 30, 1, 2)
