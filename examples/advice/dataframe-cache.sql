-- A DataFrame is cached as compressed columns at every level, so neither _SER nor Kryo shrinks it.
--
--   spillway sweep examples/advice/dataframe-cache.sql \
--     --vary spark.sql.defaultCacheStorageLevel=MEMORY_ONLY,MEMORY_ONLY_SER \
--     --vary spark.serializer=org.apache.spark.serializer.JavaSerializer,org.apache.spark.serializer.KryoSerializer
CACHE TABLE flights AS
SELECT id, concat('A', CAST(id % 97 AS string)) AS airport, pmod(hash(id), 50000) / 100 AS fare FROM range(0, 500000, 1, 4);
SELECT airport, max(fare) AS dearest FROM flights GROUP BY airport;
