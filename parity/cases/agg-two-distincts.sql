-- about: Two distinct counts expand every row, and the first aggregate spills.
-- submit: --master local[1] --driver-memory 470m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=5
SELECT id % 3 AS k, count(DISTINCT pmod(hash(id), 900000)) AS a, count(DISTINCT id DIV 2) AS b, sum(id) AS total FROM range(0, 2000000, 1, 2) GROUP BY 1 ORDER BY 1;
