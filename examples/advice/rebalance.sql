-- AQE splits a hot key under REBALANCE, and never under REPARTITION. Compare the last stages of the two queries.
--
--   spillway sql --ui -f examples/advice/rebalance.sql
SET spark.sql.adaptive.advisoryPartitionSizeInBytes = 1m;
CREATE TEMP VIEW orders AS SELECT hash(id) AS amount, IF(id % 10 < 9, 0, id % 1000) AS customer FROM range(0, 1000000, 1, 8);
SELECT 'repartition' AS hint, max(n) AS rows_in_largest_task, max(top) AS top
FROM (SELECT spark_partition_id(), count(*) AS n, max(amount) AS top FROM (SELECT /*+ REPARTITION(customer) */ * FROM orders) GROUP BY 1);
SELECT 'rebalance' AS hint, max(n) AS rows_in_largest_task, max(top) AS top
FROM (SELECT spark_partition_id(), count(*) AS n, max(amount) AS top FROM (SELECT /*+ REBALANCE(customer) */ * FROM orders) GROUP BY 1);
