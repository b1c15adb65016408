CREATE TEMP VIEW requests AS
SELECT
  IF(pmod(id, 20) < 19, 0, pmod(id, 7) + 1) AS service,
  pmod(hash(id, ${seed}), 100000000) AS micros
FROM range(0, 16000000, 1, 2);
