-- about: A string key leaves out the radix sort, so the pointer array holds more rows.
-- submit: --master local[1] --driver-memory 480m
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
SELECT concat('user-', CAST(hash(id) AS string)) AS name, id, repeat('ab', CAST(id % 40 AS int)) AS tail FROM range(0, 1500000, 1, 1) SORT BY name;
