-- about: Without spill compression the files are as large as the rows.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.shuffle.spill.compress=false
-- submit: --conf spark.buffer.pageSize=2m
-- sink: noop
SELECT id, CAST(rand(4) * 1000 AS decimal(12, 2)) AS price, date_add(DATE '2020-01-01', CAST(id % 900 AS int)) AS day, lpad(CAST(id AS string), 60, '0') AS code FROM range(0, 1300000, 1, 1) SORT BY day, price;
