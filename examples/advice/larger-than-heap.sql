-- A partition larger than the whole heap does not crash a sort. It only spills: this one is 600 MiB.
--
--   spillway sweep examples/advice/larger-than-heap.sql --master 'local[1]' --find-memory
SELECT hash(id) AS place, rpad(CAST(id AS string), 4000, '.') AS note FROM range(0, 156000, 1, 1) SORT BY place;
