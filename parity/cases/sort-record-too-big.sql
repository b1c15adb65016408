-- about: One row larger than execution memory cannot be sorted.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.03
-- sink: noop
SELECT id, repeat('x', CAST(30000000 + id AS int)) AS blob FROM range(0, 3, 1, 1) SORT BY hash(id);
