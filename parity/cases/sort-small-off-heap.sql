-- about: A small off-heap pool shrinks execution memory: pages never fall back to the heap.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.offHeap.enabled=true
-- submit: --conf spark.memory.offHeap.size=40m
-- sink: noop
SELECT id, rand(2) AS score, array(id, id * 2, id % 9) AS parts FROM range(0, 900000, 1, 1) SORT BY score;
