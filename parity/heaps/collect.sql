-- about: The driver collects five columns.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=4
-- sink: driver
SELECT id, id % 7 AS a, rand(1) AS b, CAST(id AS string) AS c, rpad(CAST(id AS string), 250, 'x') AS d FROM range(0, 700000, 1, 8);
