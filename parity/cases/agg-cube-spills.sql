-- about: A cube of three columns makes eight rows of each.
-- submit: --master local[1] --driver-memory 505m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.13
-- submit: --conf spark.sql.shuffle.partitions=3
-- sink: noop
SELECT a, b, c, sum(v) AS total FROM (SELECT pmod(hash(id), 400) AS a, pmod(hash(id, 1), 300) AS b, id % 6 AS c, id AS v FROM range(0, 300000, 1, 2)) GROUP BY CUBE (a, b, c);
