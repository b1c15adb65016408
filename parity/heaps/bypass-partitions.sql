-- about: The bypass writer has 5,000 files open.
-- model: kept-out
-- submit: --master local[1]
-- submit: --conf spark.sql.shuffle.partitions=5000
-- submit: --conf spark.shuffle.sort.bypassMergeThreshold=5000
-- sink: noop
SELECT id FROM range(0, 50000, 1, 1) DISTRIBUTE BY id;
