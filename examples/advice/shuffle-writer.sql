-- More partitions can start a spill. Above 200, the shuffle writer sorts its rows in memory first.
--
--   spillway sweep examples/advice/shuffle-writer.sql --master 'local[1]' --driver-memory 450m \
--     --vary spark.sql.shuffle.partitions=200,201
SET spark.sql.adaptive.enabled = false;
SELECT id, rpad(CAST(hash(id) AS string), 1000, '.') AS note FROM range(0, 120000, 1, 1) DISTRIBUTE BY id;
