-- about: A key computed from a long string takes no room in the sorter.
-- submit: --master local[1] --driver-memory 545m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.memory.fraction=0.14
-- sink: noop
SELECT id, concat(hex(xxhash64(id)), ' Main Street, Springfield, second floor') AS address FROM range(0, 600000, 1, 1) SORT BY lower(address) DESC;
