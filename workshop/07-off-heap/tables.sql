CREATE TEMP VIEW readings AS
SELECT
  id,
  pmod(id * 7919, 120000) AS taken_at,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS payload
FROM range(0, 120000, 1, 1);
