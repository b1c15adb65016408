-- about: The driver collects many narrow rows.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: driver
SELECT id, id * 2 AS twice FROM range(0, 3500000, 1, 8);
