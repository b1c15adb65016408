CREATE TEMP VIEW trips AS
SELECT
  id,
  concat('city-', CAST(pmod(id, 12) AS string)) AS city,
  pmod(hash(id, ${seed}), 50000) / 100 AS fare
FROM range(0, 600000, 1, 4);
