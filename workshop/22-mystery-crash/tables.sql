CREATE TEMP VIEW parcels AS
SELECT
  id * 3 AS parcel,
  pmod(hash(id, ${seed}), 30000) AS grams
FROM range(0, 52000, 1, 2);

CREATE TEMP VIEW labels AS
SELECT
  id AS parcel,
  rpad(CAST(hash(id, ${seed}) AS string), 1000, '.') AS label
FROM range(0, 150000, 1, 4);
