-- about: An anti join against a broadcast of string keys.
-- submit: --master local[1] --driver-memory 900m
-- submit: --conf spark.sql.adaptive.enabled=false
SELECT count(*) AS n FROM (SELECT CAST(id AS string) AS k FROM range(0, 1000000, 1, 3)) a LEFT ANTI JOIN (SELECT CAST(id * 5 AS string) AS k FROM range(0, 150000, 1, 2)) b ON a.k = b.k;
