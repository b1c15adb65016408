-- about: Past 128 groups collect_set sorts its input, and that sort spills.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=6
-- sink: noop
SELECT k, size(collect_set(tag)) AS tags FROM (SELECT pmod(hash(id), 20000) AS k, rpad(CAST(id % 50 AS string), 80, '.') AS tag FROM range(0, 2400000, 1, 2)) GROUP BY k;
