CREATE TEMP VIEW articles AS
SELECT
  id,
  pmod(hash(id, ${seed}), 1000000) AS views,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS body
FROM range(0, 120000, 1, 12);
