-- about: A descending sort on timestamps spills rows that hold a struct and a map.
-- submit: --master local[1] --driver-memory 560m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.18
-- sink: noop
SELECT timestamp_seconds(1600000000 + pmod(hash(id), 90000000)) AS seen, named_struct('id', id, 'even', id % 2 = 0) AS who, map('a', id % 13, 'bb', id) AS counts FROM range(0, 520000, 1, 1) SORT BY seen DESC;
