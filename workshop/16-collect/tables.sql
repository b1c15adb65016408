CREATE TEMP VIEW invoices AS
SELECT
  id,
  concat('country-', CAST(pmod(id, 9) AS string)) AS country,
  pmod(hash(id, ${seed}), 10000) AS amount,
  rpad(CAST(hash(id, ${seed}) AS string), 4000, '.') AS document
FROM range(0, 110000, 1, 11);
