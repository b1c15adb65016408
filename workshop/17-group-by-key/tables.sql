CREATE TEMP VIEW plays AS
SELECT
  CAST(pmod(id, 100) AS int) AS song,
  pmod(hash(id, ${seed}), 300) AS seconds
FROM range(0, 400000, 1, 4);
