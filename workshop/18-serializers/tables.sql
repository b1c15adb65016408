CREATE TEMP VIEW flights AS
SELECT
  CAST(id AS int) AS flight_number,
  concat('A', CAST(pmod(id, 97) AS string)) AS departure_airport,
  concat('A', CAST(pmod(id, 89) AS string)) AS arrival_airport,
  pmod(hash(id, ${seed}), 90) - 20 AS delay_minutes,
  pmod(hash(id, ${seed}, 1), 50000) / 100 AS fare_in_dollars
FROM range(0, 200000, 1, 4);
