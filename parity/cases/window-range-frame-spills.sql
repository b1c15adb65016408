-- about: A range frame over dates, partitioned by a string.
-- submit: --master local[1] --driver-memory 495m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.13
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT *, count(*) OVER (PARTITION BY shop ORDER BY day RANGE BETWEEN 2 PRECEDING AND CURRENT ROW) AS recent, ntile(4) OVER (PARTITION BY shop ORDER BY day) AS quarter FROM (SELECT concat('shop-', id % 3000) AS shop, date_add(DATE '2021-01-01', pmod(hash(id), 1000)) AS day FROM range(0, 900000, 1, 3));
