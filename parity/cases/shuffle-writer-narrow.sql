-- about: The serialized shuffle writer spills narrow rows when its array cannot double.
-- submit: --master local[1] --driver-memory 460m
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT /*+ REPARTITION(256, k) */ * FROM (SELECT hash(id) AS k, id % 100 AS v FROM range(0, 4000000, 1, 1));
