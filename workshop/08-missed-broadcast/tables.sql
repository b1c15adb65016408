CREATE TEMP VIEW orders AS
SELECT
  id,
  pmod(id, 500) * 1000 AS product,
  pmod(hash(id, ${seed}), 10000) AS amount,
  rpad(CAST(hash(id, ${seed}) AS string), 24, '.') AS reference
FROM range(0, 600000, 1, 4);

CREATE TEMP VIEW products AS
SELECT
  id AS product,
  concat('product-', CAST(id AS string)) AS name,
  pmod(id, 1000) = 0 AS on_offer
FROM range(0, 1000000, 1, 4);
