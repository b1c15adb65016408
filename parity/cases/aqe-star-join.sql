-- about: Of two joins, one becomes a broadcast and the other stays a merge.
-- submit: --master local[1] --driver-memory 930m
-- submit: --conf spark.sql.shuffle.partitions=25
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=500k
SELECT s.region, count(*) AS n, sum(c.age) AS years FROM (SELECT pmod(hash(id), 150000) AS cust, pmod(hash(id, 1), 100000) AS store FROM range(0, 700000, 1, 4)) f JOIN (SELECT CAST(id AS int) AS cust, id % 80 AS age FROM range(0, 150000, 1, 2)) c ON f.cust = c.cust JOIN (SELECT CAST(id AS int) AS store, id % 4 AS region FROM range(0, 100000, 1, 2) WHERE rand(1) < 0.05) s ON f.store = s.store GROUP BY 1 ORDER BY 1;
