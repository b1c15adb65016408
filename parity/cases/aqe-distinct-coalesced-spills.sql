-- about: Forty partitions become one, whose DISTINCT spills.
-- submit: --master local[1] --driver-memory 510m
-- submit: --conf spark.memory.fraction=0.14
-- submit: --conf spark.sql.shuffle.partitions=40
-- submit: --conf spark.sql.adaptive.coalescePartitions.parallelismFirst=false
-- sink: noop
SELECT DISTINCT concat('10.', id % 250, '.', id DIV 250 % 250, '.', id DIV 62500) AS address FROM range(0, 900000, 1, 9);
