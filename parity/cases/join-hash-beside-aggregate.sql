-- about: A shuffled hash join holds its map while the aggregate above it spills.
-- submit: --master local[1] --driver-memory 600m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.16
-- submit: --conf spark.sql.autoBroadcastJoinThreshold=-1
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT /*+ SHUFFLE_HASH(d) */ f.u, sum(d.w) AS weight FROM (SELECT pmod(hash(id), 200000) AS k, hash(id, 7) AS u FROM range(0, 1300000, 1, 2)) f JOIN (SELECT CAST(id AS int) AS k, rand(4) AS w FROM range(0, 200000, 1, 2)) d ON f.k = d.k GROUP BY f.u;
