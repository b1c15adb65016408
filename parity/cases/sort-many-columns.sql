-- about: Rows of twenty numbers, with the radix sort off and a large first array.
-- submit: --master local[1] --driver-memory 700m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.09
-- submit: --conf spark.sql.sort.enableRadixSort=false
-- submit: --conf spark.shuffle.sort.initialBufferSize=100000
-- sink: noop
SELECT hash(id) AS k, id % 7 AS c0, id % 20 AS c1, id % 33 AS c2, id % 46 AS c3, id % 59 AS c4, id % 72 AS c5, id % 85 AS c6, id % 98 AS c7, id % 111 AS c8, id % 124 AS c9, id % 137 AS c10, id % 150 AS c11, id % 163 AS c12, id % 176 AS c13, id % 189 AS c14, id % 202 AS c15, id % 215 AS c16, id % 228 AS c17, id % 241 AS c18 FROM range(0, 400000, 1, 1) SORT BY k;
