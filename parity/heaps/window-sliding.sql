-- about: A sliding frame keeps its 3,000 wide rows, beside the window's own buffer.
-- model: kept-out
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=2
-- sink: noop
SELECT note, sum(length(note)) OVER (PARTITION BY k ORDER BY n ROWS BETWEEN 3000 PRECEDING AND CURRENT ROW) AS total FROM (SELECT sign(id + 1) AS k, id AS n, rpad(CAST(id AS string), 100000, '.') AS note FROM range(0, 3500, 1, 4));
