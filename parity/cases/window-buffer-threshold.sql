-- about: A sliding window's buffer spills by its row threshold.
-- submit: --master local[1] --driver-memory 1100m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=3
-- submit: --conf spark.sql.windowExec.buffer.spill.threshold=40000
-- sink: noop
SELECT *, sum(v) OVER (PARTITION BY k ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 FOLLOWING) AS near FROM (SELECT id, id % 4 AS k, pmod(hash(id), 1000) AS v FROM range(0, 600000, 1, 3));
