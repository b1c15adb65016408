-- about: Rows of up to 64 KiB leave the ends of pages unused.
-- submit: --master local[1] --driver-memory 730m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.12
-- sink: noop
SELECT hash(id) AS k, repeat(md5(CAST(id AS string)), 1 + pmod(hash(id, 2), 2000)) AS body FROM range(0, 6000, 1, 1) SORT BY k;
