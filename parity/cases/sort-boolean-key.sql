-- about: A boolean key leaves nearly all rows tied.
-- submit: --master local[1] --driver-memory 475m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.16
-- sink: noop
SELECT hash(id) % 3 = 0 AS flagged, id, CAST(id % 30000 AS smallint) AS lane FROM range(0, 1400000, 1, 2) SORT BY flagged;
