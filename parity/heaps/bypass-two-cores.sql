-- about: Two bypass writers at once, each with 200 large file buffers.
-- model: kept-out
-- submit: --master local[2]
-- submit: --conf spark.shuffle.file.buffer=1m
-- sink: noop
SELECT id FROM range(0, 2000000, 1, 2) DISTRIBUTE BY id;
