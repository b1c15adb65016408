CREATE TEMP VIEW messages AS
SELECT
  id,
  pmod(id, 4000) AS thread,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS body
FROM range(0, 120000, 1, 8);
