CREATE TEMP VIEW visits AS
SELECT
  id,
  pmod(hash(id, ${seed}), 1000000) AS seconds,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS page
FROM range(0, 60000, 1, 12);

CREATE TEMP VIEW readings AS
SELECT
  id,
  pmod(id * 7919, 70000) AS taken_at,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS payload
FROM range(0, 70000, 1, 1);
