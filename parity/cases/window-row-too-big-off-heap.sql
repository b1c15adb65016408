-- about: A window's sort cannot place one array in a small off-heap pool.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=2
-- submit: --conf spark.memory.offHeap.enabled=true
-- submit: --conf spark.memory.offHeap.size=6m
-- sink: noop
SELECT *, rank() OVER (PARTITION BY id % 2 ORDER BY id) AS place FROM (SELECT id, sequence(id, id + IF(id = 3, 900000, 10)) AS steps FROM range(0, 8, 1, 2));
