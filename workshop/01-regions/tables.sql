CREATE TEMP VIEW readings AS
SELECT
  id,
  pmod(id * 7919, 100000) AS taken_at,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS payload
FROM range(0, 100000, 1, 1);
