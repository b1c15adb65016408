-- Each query runs unchanged on Spillway, Spark and DuckDB. Orders are total, so that the rows can be compared in turn.
-- A mean or a quotient is taken of doubles, since Spark rounds those of decimals and DuckDB does not.

-- q01 totals by status
SELECT l_returnflag, l_linestatus, sum(l_quantity) AS units, sum(l_extendedprice) AS list_value,
  sum(l_extendedprice * (1 - l_discount)) AS net, sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS gross,
  avg(CAST(l_quantity AS DOUBLE)) AS mean_units, avg(CAST(l_extendedprice AS DOUBLE)) AS mean_value,
  avg(CAST(l_discount AS DOUBLE)) AS mean_discount, count(*) AS lines
FROM lineitem WHERE l_shipdate < DATE '1998-08-15'
GROUP BY 1, 2 ORDER BY 1, 2;

-- q02 cheapest source
WITH offers AS (
  SELECT * FROM partsupp JOIN supplier ON ps_suppkey = s_suppkey JOIN nation ON s_nationkey = n_nationkey
  JOIN region ON n_regionkey = r_regionkey WHERE r_name = 'EUROPE')
SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
FROM part JOIN offers ON p_partkey = ps_partkey
WHERE p_size = 20 AND p_type LIKE '%ZINC'
  AND ps_supplycost = (SELECT min(rival.ps_supplycost) FROM offers rival WHERE rival.ps_partkey = p_partkey)
ORDER BY s_acctbal DESC, s_name, p_partkey LIMIT 100;

-- q03 unshipped orders
SELECT o_orderkey, o_orderdate, o_shippriority, sum(l_extendedprice * (1 - l_discount)) AS waiting
FROM customer JOIN orders ON o_custkey = c_custkey JOIN lineitem ON l_orderkey = o_orderkey
WHERE c_mktsegment = 'RETAIL' AND o_orderdate < DATE '1995-04-10' AND l_shipdate > DATE '1995-04-10'
GROUP BY 1, 2, 3 ORDER BY waiting DESC, o_orderkey LIMIT 10;

-- q04 late orders
SELECT o_orderpriority, count(*) AS late FROM orders
WHERE o_orderdate BETWEEN DATE '1994-04-01' AND DATE '1994-06-30'
  AND EXISTS (SELECT 1 FROM lineitem WHERE l_orderkey = o_orderkey AND l_receiptdate > l_commitdate)
GROUP BY 1 ORDER BY 1;

-- q05 domestic sales
SELECT n_name, sum(l_extendedprice * (1 - l_discount)) AS net
FROM customer JOIN orders ON o_custkey = c_custkey JOIN lineitem ON l_orderkey = o_orderkey
  JOIN supplier ON s_suppkey = l_suppkey AND s_nationkey = c_nationkey
  JOIN nation ON n_nationkey = s_nationkey JOIN region ON r_regionkey = n_regionkey
WHERE r_name = 'ASIA' AND o_orderdate BETWEEN DATE '1996-01-01' AND DATE '1996-12-31'
GROUP BY 1 ORDER BY net DESC, n_name;

-- q06 cost of discounts
SELECT sum(l_discount * l_extendedprice) AS given_away FROM lineitem
WHERE l_shipdate BETWEEN DATE '1996-01-01' AND DATE '1996-12-31' AND l_discount BETWEEN 0.03 AND 0.05 AND l_quantity < 25;

-- q07 trade of two nations
SELECT seller.n_name AS exporter, buyer.n_name AS importer, year(l_shipdate) AS shipped,
  sum(l_extendedprice * (1 - l_discount)) AS net
FROM supplier JOIN lineitem ON l_suppkey = s_suppkey JOIN orders ON o_orderkey = l_orderkey
  JOIN customer ON c_custkey = o_custkey JOIN nation seller ON seller.n_nationkey = s_nationkey
  JOIN nation buyer ON buyer.n_nationkey = c_nationkey
WHERE l_shipdate BETWEEN DATE '1994-01-01' AND DATE '1995-12-31'
  AND (seller.n_name = 'PERU' AND buyer.n_name = 'JAPAN' OR seller.n_name = 'JAPAN' AND buyer.n_name = 'PERU')
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- q08 market share
WITH sales AS (
  SELECT year(o_orderdate) AS ordered, seller.n_name AS origin, l_extendedprice * (1 - l_discount) AS net
  FROM part JOIN lineitem ON l_partkey = p_partkey JOIN supplier ON s_suppkey = l_suppkey
    JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey
    JOIN nation buyer ON buyer.n_nationkey = c_nationkey JOIN region ON r_regionkey = buyer.n_regionkey
    JOIN nation seller ON seller.n_nationkey = s_nationkey
  WHERE r_name = 'AMERICA' AND p_type = 'HEAVY COATED IRON' AND o_orderdate BETWEEN DATE '1994-01-01' AND DATE '1995-12-31')
SELECT ordered, CAST(sum(CASE origin WHEN 'CHILE' THEN net ELSE 0 END) AS DOUBLE) / sum(net) AS fraction, sum(net) AS market
FROM sales GROUP BY 1 ORDER BY 1;

-- q09 profit on a colour
SELECT n_name, year(o_orderdate) AS ordered, sum(l_extendedprice * (1 - l_discount) - l_quantity * ps_supplycost) AS profit
FROM part JOIN lineitem ON l_partkey = p_partkey JOIN supplier ON s_suppkey = l_suppkey
  JOIN partsupp ON ps_partkey = l_partkey AND ps_suppkey = l_suppkey
  JOIN orders ON o_orderkey = l_orderkey JOIN nation ON n_nationkey = s_nationkey
WHERE p_name LIKE '%jade%'
GROUP BY 1, 2 ORDER BY 1, 2 DESC;

-- q10 returns by customer
SELECT c_custkey, c_name, c_acctbal, c_phone, c_address, c_comment, n_name, sum(l_extendedprice * (1 - l_discount)) AS lost
FROM customer JOIN orders ON o_custkey = c_custkey JOIN lineitem ON l_orderkey = o_orderkey
  JOIN nation ON n_nationkey = c_nationkey
WHERE l_returnflag = 'R' AND o_orderdate BETWEEN DATE '1994-01-01' AND DATE '1994-03-31'
GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY lost DESC, c_custkey LIMIT 20;

-- q11 valuable stock
WITH stock AS (
  SELECT ps_partkey, ps_availqty * ps_supplycost AS worth
  FROM partsupp JOIN supplier ON s_suppkey = ps_suppkey JOIN nation ON n_nationkey = s_nationkey WHERE n_name = 'NORWAY')
SELECT ps_partkey, sum(worth) AS held FROM stock
GROUP BY 1 HAVING sum(worth) > (SELECT 3 * avg(CAST(worth AS DOUBLE)) FROM stock) ORDER BY held DESC, ps_partkey;

-- q12 lateness by carrier
SELECT l_shipmode, count(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 1 END) AS pressing,
  count(CASE WHEN o_orderpriority NOT IN ('1-URGENT', '2-HIGH') THEN 1 END) AS ordinary
FROM orders JOIN lineitem ON l_orderkey = o_orderkey
WHERE l_shipmode IN ('BARGE', 'RAIL') AND l_shipdate < l_commitdate AND l_commitdate < l_receiptdate
  AND l_receiptdate BETWEEN DATE '1996-01-01' AND DATE '1996-12-31'
GROUP BY 1 ORDER BY 1;

-- q13 orders per customer
WITH counts AS (
  SELECT c_custkey, count(o_orderkey) AS placed
  FROM customer LEFT JOIN orders ON o_custkey = c_custkey AND o_comment NOT LIKE '%late%refund%' GROUP BY 1)
SELECT placed, count(*) AS people FROM counts GROUP BY 1 ORDER BY people DESC, placed DESC;

-- q14 share of promotions
SELECT CAST(sum(CASE WHEN p_type LIKE 'PROMO%' THEN l_extendedprice * (1 - l_discount) ELSE 0 END) AS DOUBLE)
  / sum(l_extendedprice * (1 - l_discount)) AS fraction
FROM lineitem JOIN part ON p_partkey = l_partkey WHERE l_shipdate BETWEEN DATE '1996-05-01' AND DATE '1996-05-31';

-- q15 best seller
WITH takings AS (
  SELECT l_suppkey, sum(l_extendedprice * (1 - l_discount)) AS net FROM lineitem
  WHERE l_shipdate BETWEEN DATE '1997-04-01' AND DATE '1997-06-30' GROUP BY 1)
SELECT s_suppkey, s_name, s_address, s_phone, net FROM supplier JOIN takings ON l_suppkey = s_suppkey
WHERE net = (SELECT max(net) FROM takings) ORDER BY 1;

-- q16 sources for a kind
SELECT p_brand, p_type, p_size, count(DISTINCT ps_suppkey) AS sources
FROM partsupp JOIN part ON p_partkey = ps_partkey
WHERE p_brand <> 'Brand 7' AND p_type NOT LIKE 'LIGHT MATT%' AND p_size IN (2, 8, 13, 21, 27, 34, 41, 50)
  AND ps_suppkey NOT IN (SELECT s_suppkey FROM supplier WHERE s_comment LIKE '%urgent%complaint%')
GROUP BY 1, 2, 3 ORDER BY sources DESC, 1, 2, 3 LIMIT 100;

-- q17 small lots
SELECT sum(l_extendedprice) AS at_stake FROM lineitem JOIN part ON p_partkey = l_partkey
WHERE p_brand = 'Brand 12' AND p_container IN ('LARGE BOX', 'LARGE CAN')
  AND l_quantity < (SELECT avg(CAST(usual.l_quantity AS DOUBLE)) / 5 FROM lineitem usual WHERE usual.l_partkey = p_partkey);

-- q18 huge lots
SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity) AS units
FROM customer JOIN orders ON o_custkey = c_custkey JOIN lineitem ON l_orderkey = o_orderkey
WHERE o_orderkey IN (SELECT l_orderkey FROM lineitem GROUP BY 1 HAVING sum(l_quantity) > 280)
GROUP BY 1, 2, 3, 4, 5 ORDER BY o_totalprice DESC, o_orderkey LIMIT 100;

-- q19 three kinds of sale
SELECT sum(l_extendedprice * (1 - l_discount)) AS net FROM lineitem JOIN part ON p_partkey = l_partkey
WHERE l_shipmode IN ('AIR', 'COURIER') AND l_shipinstruct = 'BY HAND' AND (
  p_brand = 'Brand 3' AND p_container IN ('SMALL BAG', 'SMALL BOX', 'SMALL CAN', 'SMALL JAR') AND p_size <= 20 AND l_quantity BETWEEN 2 AND 12
  OR p_brand = 'Brand 9' AND p_container IN ('MEDIUM BAG', 'MEDIUM BOX', 'MEDIUM CASE', 'MEDIUM TUBE') AND p_size <= 30 AND l_quantity BETWEEN 12 AND 22
  OR p_brand = 'Brand 21' AND p_container IN ('BULK BOX', 'BULK CASE', 'BULK CRATE', 'BULK DRUM') AND p_size <= 40 AND l_quantity BETWEEN 22 AND 32);

-- q20 surplus stock
SELECT s_name, s_address FROM supplier JOIN nation ON n_nationkey = s_nationkey
WHERE n_name = 'CANADA' AND s_suppkey IN (
  SELECT ps_suppkey FROM partsupp
  WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_name LIKE 'olive%')
    AND ps_availqty * 2 > (
      SELECT sum(l_quantity) FROM lineitem
      WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey AND l_shipdate BETWEEN DATE '1996-01-01' AND DATE '1996-12-31'))
ORDER BY 1;

-- q21 the only late source
SELECT s_name, count(*) AS delays
FROM supplier JOIN lineitem mine ON mine.l_suppkey = s_suppkey JOIN orders ON o_orderkey = mine.l_orderkey
  JOIN nation ON n_nationkey = s_nationkey
WHERE n_name = 'OMAN' AND o_orderstatus = 'F' AND mine.l_receiptdate > mine.l_commitdate
  AND EXISTS (SELECT 1 FROM lineitem theirs WHERE theirs.l_orderkey = mine.l_orderkey AND theirs.l_suppkey <> mine.l_suppkey)
  AND NOT EXISTS (
    SELECT 1 FROM lineitem tardy
    WHERE tardy.l_orderkey = mine.l_orderkey AND tardy.l_suppkey <> mine.l_suppkey AND tardy.l_receiptdate > tardy.l_commitdate)
GROUP BY 1 ORDER BY delays DESC, s_name LIMIT 100;

-- q22 idle money
WITH chosen AS (
  SELECT c_custkey, substring(c_phone, 1, 2) AS code, c_acctbal FROM customer
  WHERE substring(c_phone, 1, 2) IN ('11', '14', '19', '22', '26', '28', '33'))
SELECT code, count(*) AS people, sum(c_acctbal) AS idle FROM chosen
WHERE c_acctbal > (SELECT avg(CAST(c_acctbal AS DOUBLE)) FROM chosen WHERE c_acctbal > 0)
  AND NOT EXISTS (SELECT 1 FROM orders WHERE o_custkey = c_custkey)
GROUP BY 1 ORDER BY 1;
