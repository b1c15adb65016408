CREATE TEMP VIEW sales AS
SELECT
  id,
  pmod(id, 40) AS shop,
  pmod(hash(id, ${seed}), 10000) AS amount
FROM range(0, 400000, 1, 4);
