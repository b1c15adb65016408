-- about: A window over a hot key, above a sort that has spilled. The sort keeps a page until its merge reaches that page's row.
-- submit: --master local[1] --driver-memory 520m --conf spark.sql.shuffle.partitions=16 --conf spark.sql.adaptive.enabled=false --conf spark.sql.autoBroadcastJoinThreshold=-1
-- sink: noop
SELECT *, rank() OVER (PARTITION BY customer ORDER BY id) AS n FROM (SELECT id, IF(rand(5) < 0.4, 7, pmod(hash(id), 50000)) AS customer, rpad(concat('/page/', pmod(hash(id, 1), 9000)), 60, '/') AS url FROM range(0, 5000000, 1, 6));
