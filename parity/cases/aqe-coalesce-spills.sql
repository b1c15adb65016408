-- about: A large advisory size merges partitions until the sort spills.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.shuffle.partitions=40
-- sink: noop
SELECT id, rand(6) AS score, rpad(CAST(id AS string), 110, 'q') AS pad FROM range(0, 1400000, 1, 5) ORDER BY score;
