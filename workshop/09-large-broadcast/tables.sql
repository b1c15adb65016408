CREATE TEMP VIEW claims AS
SELECT
  id AS claim,
  id * 50 AS scan,
  pmod(hash(id, ${seed}), 10000) AS amount
FROM range(0, 2000, 1, 1);

CREATE TEMP VIEW scans AS
SELECT
  id AS scan,
  rpad(CAST(hash(id, ${seed}) AS string), 4000, '.') AS image
FROM range(0, 110000, 1, 8);
