-- about: A table of structs and timestamps cached on disk alone, with Kryo.
-- submit: --master local[1] --driver-memory 760m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.serializer=org.apache.spark.serializer.KryoSerializer
CACHE TABLE t OPTIONS ('storageLevel' 'DISK_ONLY') AS SELECT named_struct('lat', rand(1), 'zone', CAST(id % 24 AS string)) AS place, timestamp_millis(id * 250) AS seen, CAST(id % 1000 AS decimal(7, 2)) AS fee FROM range(0, 500000, 1, 7);
SELECT place.zone, count(*) AS n FROM t WHERE fee > 990 GROUP BY 1 ORDER BY 1 LIMIT 5;
