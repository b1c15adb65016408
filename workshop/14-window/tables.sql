CREATE TEMP VIEW games AS
SELECT
  id,
  pmod(hash(id, ${seed}), 1000000) AS score,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS replay
FROM range(0, 110000, 1, 8);
