-- about: first over a string sorts in both phases, and spills.
-- submit: --master local[1] --driver-memory 515m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.12
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT k, first(city) AS city, count(*) AS n FROM (SELECT pmod(hash(id), 500000) AS k, concat('city-', id % 211) AS city FROM range(0, 1000000, 1, 2)) GROUP BY k;
