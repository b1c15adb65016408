-- about: A binary key with nulls last, and large compression blocks.
-- submit: --master local[1] --driver-memory 610m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.1
-- submit: --conf spark.io.compression.lz4.blockSize=256k
-- sink: noop
SELECT CASE WHEN id % 9 > 0 THEN unhex(hex(hash(id))) END AS digest, id DIV 10 AS batch FROM range(0, 900000, 1, 1) SORT BY digest NULLS LAST;
