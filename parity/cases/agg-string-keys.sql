-- about: A hash aggregate on long string keys spills on the map side.
-- submit: --master local[1] --driver-memory 480m
-- submit: --conf spark.sql.adaptive.enabled=false
-- submit: --conf spark.sql.shuffle.partitions=3
SELECT count(*) AS n, sum(hash(k, c, m)) AS checksum FROM (SELECT concat('session-', lpad(CAST(pmod(hash(id), 1200000) AS string), 40, '0')) AS k, count(*) AS c, max(id) AS m FROM range(0, 2400000, 1, 2) GROUP BY 1);
