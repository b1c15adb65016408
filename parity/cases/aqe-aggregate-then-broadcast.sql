-- about: An aggregate turns out small, so its join becomes a broadcast.
-- submit: --master local[1] --driver-memory 800m
-- submit: --conf spark.sql.shuffle.partitions=20
SELECT count(*) AS n, sum(f.v + s.total) AS checksum FROM (SELECT id % 700 AS k, id AS v FROM range(0, 2000000, 1, 4)) f JOIN (SELECT id % 700 AS k, sum(id) AS total FROM range(0, 3000000, 1, 3) GROUP BY 1) s ON f.k = s.k;
