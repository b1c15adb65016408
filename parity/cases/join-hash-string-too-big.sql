-- about: A shuffled hash join on string keys fails in its own words.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT /*+ SHUFFLE_HASH(b) */ a.k, b.pad FROM (SELECT CAST(id AS string) AS k FROM range(0, 1000, 1, 2)) a JOIN (SELECT CAST(id AS string) AS k, rpad('p', 150, CAST(id % 10 AS string)) AS pad FROM range(0, 1600000, 1, 2)) b ON a.k = b.k;
