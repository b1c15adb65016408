-- about: One branch of a union spills and the other fits.
-- submit: --master local[1] --driver-memory 555m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.12
-- sink: noop
(SELECT id, rand(1) AS x FROM range(0, 1100000, 1, 1) SORT BY x) UNION ALL (SELECT id, rand(2) FROM range(0, 400000, 1, 2) SORT BY 2);
