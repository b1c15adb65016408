-- about: The driver collects arrays and structs.
-- model: fitted
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: driver
SELECT id, array(id, id + 1, id + 2, id + 3, id + 4, id + 5) AS ids, named_struct('n', id, 's', CAST(id AS string)) AS pair FROM range(0, 900000, 1, 8);
