-- about: Cached batches of one row, with a string of 60 million bytes.
-- model: kept-out
-- submit: --master local[1]
-- submit: --conf spark.sql.adaptive.enabled=false
-- sink: noop
CACHE TABLE notes AS SELECT id, concat(id, repeat('.', 60000000)) AS note FROM range(0, 3, 1, 1);
SELECT id FROM notes;
