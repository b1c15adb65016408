-- about: One group holds three quarters of the values of a collect_list.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=4
-- sink: noop
SELECT sign(id % 4) AS k, collect_list(lpad(CAST(id AS string), 320, '-')) AS notes FROM range(0, 480000, 1, 6) GROUP BY 1;
