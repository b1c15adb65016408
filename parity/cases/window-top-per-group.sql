-- about: A filter on row_number limits each group before the shuffle.
-- submit: --master local[1] --driver-memory 700m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=7
SELECT count(*) AS n, sum(id) AS total FROM (SELECT id, row_number() OVER (PARTITION BY id % 2000 ORDER BY hash(id), id) AS place FROM range(0, 1500000, 1, 3)) WHERE place <= 3;
