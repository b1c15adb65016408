-- about: A self-join reads one shuffle twice, and both sorts spill.
-- submit: --master local[1] --driver-memory 650m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.08
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
CREATE TEMPORARY VIEW e AS SELECT pmod(xxhash64(id), 2000000) AS k, concat('event ', id) AS label FROM range(0, 800000, 1, 4);
SELECT count(*) AS n, sum(hash(a.label, b.label)) AS checksum FROM e a JOIN e b ON a.k = b.k;
