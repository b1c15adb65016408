-- about: A full outer join on string keys with too little memory.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.15
-- submit: --conf spark.sql.shuffle.partitions=2
SELECT count(*) AS n, count(a.v) AS lefts, count(b.v) AS rights FROM (SELECT concat('k', CAST(id * 2 AS string)) AS k, id AS v FROM range(0, 900000, 1, 2)) a FULL JOIN (SELECT concat('k', CAST(id * 3 AS string)) AS k, id AS v FROM range(0, 700000, 1, 2)) b ON a.k = b.k;
