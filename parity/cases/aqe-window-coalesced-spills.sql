-- about: Well-compressed partitions are merged, and the window's sort spills.
-- submit: --master local[1] --driver-memory 520m
-- submit: --conf spark.memory.fraction=0.2
-- submit: --conf spark.sql.shuffle.partitions=60
-- sink: noop
SELECT *, row_number() OVER (PARTITION BY k ORDER BY id DESC) AS place FROM (SELECT id, id % 5000 AS k, repeat('lorem ', 30) || CAST(id % 3 AS string) AS text FROM range(0, 500000, 1, 5));
