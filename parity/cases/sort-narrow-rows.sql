-- about: With narrow rows the pointer array, not the pages, runs out first.
-- submit: --master local[1] --driver-memory 600m
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT hash(id) AS k FROM range(0, 5000000, 1, 1) SORT BY k;
