-- about: Wide buffers of moments spill, with the fast map turned off.
-- submit: --master local[1] --driver-memory 660m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.13
-- submit: --conf spark.sql.codegen.aggregate.map.twolevel.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT k, stddev(x) AS spread, corr(x, y) AS fit FROM (SELECT id DIV 3 AS k, rand(1) AS x, rand(2) AS y FROM range(0, 1500000, 1, 3)) GROUP BY k;
