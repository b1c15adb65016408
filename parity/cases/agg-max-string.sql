-- about: max over a string takes a sort aggregate, whose sort spills.
-- submit: --master local[1] --driver-memory 512m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=4
-- sink: noop
SELECT pmod(hash(id), 5000) AS k, max(rpad(CAST(hash(id, 1) AS string), 100, 'z')) AS top FROM range(0, 2400000, 1, 2) GROUP BY 1;
