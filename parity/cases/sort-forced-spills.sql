-- about: A row-count threshold forces spills although memory is free.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.shuffle.spill.numElementsForceSpillThreshold=100000
-- sink: noop
SELECT id, rand(3) AS score, CAST(id * 31 AS string) AS label FROM range(0, 900000, 1, 2) SORT BY score;
