-- about: One group has every long of a collect_list.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT sign(id + 1) AS k, collect_list(id) AS ids FROM range(0, 7000000, 1, 4) GROUP BY 1;
