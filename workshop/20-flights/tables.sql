CREATE TEMP VIEW flights AS
SELECT
  id AS flight_id,
  element_at(
    array('JFK', 'SFO', 'LAX', 'SEA', 'DEN', 'ORD', 'ATL', 'DFW', 'PHX', 'BOS', 'IAD', 'MIA', 'LAS'),
    IF(pmod(id, 10) < 9, 1, pmod(hash(id), 13) + 1)
  ) AS arr_airport,
  80 + pmod(hash(id, ${seed}), 50000) / 100 AS fare_usd,
  rpad('flight meta ', 512, 'x') AS notes
FROM range(0, 220000, 1, 4);

CREATE TEMP VIEW airports AS
SELECT * FROM VALUES
  ('JFK', 'New York'), ('SFO', 'San Francisco'), ('LAX', 'Los Angeles'), ('SEA', 'Seattle'), ('DEN', 'Denver'),
  ('ORD', 'Chicago'), ('ATL', 'Atlanta'), ('DFW', 'Dallas'), ('PHX', 'Phoenix'), ('BOS', 'Boston'),
  ('IAD', 'Dulles'), ('MIA', 'Miami'), ('LAS', 'Las Vegas')
  AS airports(airport, city);
