CREATE TEMP VIEW payments AS
SELECT
  id,
  pmod(id, 5000) AS account,
  pmod(hash(id, ${seed}), 10000) AS amount,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS receipt
FROM range(0, 200000, 1, 8);
