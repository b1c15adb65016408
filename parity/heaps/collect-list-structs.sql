-- about: Two groups share the structs of a collect_list.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT id % 2 AS k, collect_list(named_struct('n', id, 's', lpad(CAST(id AS string), 40, '-'))) AS pairs FROM range(0, 2000000, 1, 4) GROUP BY 1;
