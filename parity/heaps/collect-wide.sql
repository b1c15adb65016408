-- about: The driver collects a few thousand very long strings.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: driver
SELECT id, rpad(CAST(id AS string), 40000, 'x') AS note FROM range(0, 7000, 1, 8);
