-- about: A decimal of more than 18 digits is no radix key.
-- submit: --master local[1] --driver-memory 500m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.14
-- sink: noop
SELECT CAST(xxhash64(id) AS decimal(28, 4)) AS amount, CAST(id % 120 AS tinyint) AS shop FROM range(0, 1100000, 1, 2) SORT BY amount;
