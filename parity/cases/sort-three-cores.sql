-- about: Three tasks share a pool in which one would fit.
-- submit: --master local[3] --driver-memory 640m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.25
-- sink: noop
SELECT id, xxhash64(id) AS k, lpad(CAST(id AS string), 48, '_') AS pad FROM range(0, 2100000, 1, 3) SORT BY k;
