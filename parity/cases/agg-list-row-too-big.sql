-- about: A partial list, as one row, is more than the shuffle writer may have.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.02
-- submit: --conf spark.sql.shuffle.partitions=250
-- sink: noop
SELECT id % 2 AS k, collect_list(lpad(CAST(id AS string), 200, '.')) AS notes FROM range(0, 360000, 1, 2) GROUP BY 1;
