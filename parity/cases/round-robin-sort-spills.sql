-- about: A round-robin repartition first sorts its input, unseen in the plan, and that sort spills.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT /*+ REPARTITION(6) */ id, rand(7) AS x, rpad(CAST(id AS string), 120, '-') AS pad FROM range(0, 1100000, 1, 1);
