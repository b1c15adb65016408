CREATE TEMP VIEW orders AS
SELECT
  id,
  IF(pmod(id, 10) < 9, 7, pmod(hash(id), 20000)) AS customer,
  pmod(hash(id, ${seed}), 10000) AS amount,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS basket
FROM range(0, 110000, 1, 8);

CREATE TEMP VIEW customers AS
SELECT
  CAST(id AS int) AS customer,
  rpad(CAST(hash(id, ${seed}) AS string), 560, '.') AS profile
FROM range(0, 20000, 1, 2);
