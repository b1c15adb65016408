-- about: The branches of a union are coalesced apart, under a top-k.
-- submit: --master local[1] --driver-memory 670m
-- submit: --conf spark.sql.shuffle.partitions=32
-- submit: --conf spark.sql.adaptive.advisoryPartitionSizeInBytes=2500k
SELECT * FROM (SELECT pmod(hash(id), 500000) AS k, sum(id) AS v FROM range(0, 900000, 1, 3) GROUP BY 1 UNION ALL SELECT -1 - pmod(hash(id), 300), max(id) FROM range(0, 200000, 1, 2) GROUP BY 1) ORDER BY v DESC, k LIMIT 8;
