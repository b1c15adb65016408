-- about: Cached batches of two million rows are set up for 28 columns of longs.
-- model: kept-out
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.inMemoryColumnarStorage.batchSize=2000000
-- sink: noop
CACHE TABLE wide AS SELECT id + 0 AS c0, id + 1 AS c1, id + 2 AS c2, id + 3 AS c3, id + 4 AS c4, id + 5 AS c5, id + 6 AS c6, id + 7 AS c7, id + 8 AS c8, id + 9 AS c9, id + 10 AS c10, id + 11 AS c11, id + 12 AS c12, id + 13 AS c13, id + 14 AS c14, id + 15 AS c15, id + 16 AS c16, id + 17 AS c17, id + 18 AS c18, id + 19 AS c19, id + 20 AS c20, id + 21 AS c21, id + 22 AS c22, id + 23 AS c23, id + 24 AS c24, id + 25 AS c25, id + 26 AS c26, id + 27 AS c27 FROM range(0, 1000, 1, 1);
SELECT c0 FROM wide;
