-- about: Two windows with different orders sort twice in one task.
-- submit: --master local[1] --driver-memory 530m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.2
-- submit: --conf spark.sql.shuffle.partitions=2
SELECT count(*) AS n, sum(hash(id, before, place)) AS checksum FROM (SELECT id, lag(id) OVER (PARTITION BY k ORDER BY x) AS before, rank() OVER (PARTITION BY k ORDER BY y DESC) AS place FROM (SELECT id, id % 700 AS k, rand(1) AS x, pmod(hash(id), 100000) AS y FROM range(0, 1400000, 1, 4)));
