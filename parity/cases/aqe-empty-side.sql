-- about: The optional side of an outer join turns out empty, and the join goes.
-- submit: --master local[1] --driver-memory 720m
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=14
SELECT a.k % 5 AS g, count(*) AS n, count(b.v) AS found FROM (SELECT pmod(hash(id), 100000) AS k FROM range(0, 800000, 1, 4)) a LEFT JOIN (SELECT id AS k, id AS v FROM range(0, 50000, 1, 2) WHERE hash(id) = 17) b ON a.k = b.k GROUP BY 1 ORDER BY 1;
