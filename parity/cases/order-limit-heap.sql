-- about: A top-k of wide rows is untracked, and fills the heap.
-- submit: --master local[1] --driver-memory 460m
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT id, rpad(CAST(id AS string), 4000, 'x') AS pad FROM range(0, 400000, 1, 2) ORDER BY hash(id) LIMIT 150000;
