CREATE TEMP VIEW photos AS
SELECT
  pmod(hash(id, ${seed}), 500000000) AS pixel
FROM range(0, 1000000, 1, 1);
