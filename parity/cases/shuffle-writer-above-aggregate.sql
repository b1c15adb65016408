-- about: A shuffle writer with 500 partitions takes pages from the aggregate below it.
-- submit: --master local[1] --driver-memory 525m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.2
-- submit: --conf spark.sql.shuffle.partitions=500
-- sink: noop
SELECT xxhash64(id DIV 2) AS k, min(id) AS low, max(id) AS high FROM range(0, 2000000, 1, 2) GROUP BY 1;
