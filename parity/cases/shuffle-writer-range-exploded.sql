-- about: Exploded rows go to 320 ranges through a writer that spills, without the radix sort.
-- submit: --master local[1] --driver-memory 550m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.12
-- submit: --conf spark.sql.shuffle.partitions=320
-- submit: --conf spark.shuffle.sort.useRadixSort=false
-- sink: noop
SELECT id, part, xxhash64(id, part) AS k FROM (SELECT id, explode(sequence(1, 6)) AS part FROM range(0, 360000, 1, 2)) ORDER BY k;
