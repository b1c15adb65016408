-- about: A window's buffer keeps 4,000 very wide rows, too few to be tracked.
-- model: kept-out
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=2
-- submit: --conf spark.memory.fraction=0.2
-- sink: noop
SELECT note, count(*) OVER (PARTITION BY k) AS n FROM (SELECT sign(id + 1) AS k, rpad(CAST(id AS string), 100000, '.') AS note FROM range(0, 4000, 1, 4));
