-- about: The last of several sorted partitions takes the result past its limit.
-- submit: --master local[1] --driver-memory 1g
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.driver.maxResultSize=5m
-- submit: --conf spark.sql.shuffle.partitions=6
-- sink: driver
SELECT xxhash64(id) AS k, rand(1) AS x FROM range(0, 350000, 1, 3) ORDER BY k;
