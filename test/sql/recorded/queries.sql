-- One statement to a line, run in order. record.py writes Spark's answers to answers.spark.json.
CREATE TEMP VIEW emp AS SELECT * FROM VALUES (1, 'Ann', 10, 100.0D), (2, 'Bob', 10, 80.0D), (3, 'Cy', 20, NULL), (4, 'Di', NULL, 50.0D), (5, 'Ed', 30, 80.0D), (6, 'Flo', 10, 80.0D) t(id, name, dept, pay)
CREATE TEMP VIEW dept (dept, title) AS VALUES (10, 'ops'), (20, 'dev'), (40, 'art'), (NULL, 'none')
CREATE TEMP VIEW nest AS SELECT * FROM VALUES (1, array(1, 2), named_struct('a', 1, 'b', 'x'), map('k', 1)), (2, array(), named_struct('a', 2, 'b', 'y'), map()), (3, NULL, NULL, NULL) t(id, xs, s, m)
-- Literals and operators
SELECT 1, -1, 1L, 1S, 1Y, 2147483648, -2147483648, 9223372036854775808, -9223372036854775808, 0.5, .50, 1., 0.001, 1e3, 1.5F, 2D, 12BD, 1.5e2BD
SELECT 'it''s' AS a, "say ""hi""" AS b, 'a' 'b' AS c, 'tab\there' AS d, '\u00e9\101' AS e, r'\n' AS f, 'a\%' AS g, '\q' AS h, X'CAF' AS i, "'" AS j, '""' AS k
SELECT 1 + 2 * 3, (1 + 2) * 3, 7 - 2 - 1, 7 div 2, 7 % 4, - -1, +1, ~1, 1 | 2 & 3 ^ 4, 'a' || 'b'
SELECT 1 << 2 + 1 AS a, 16 >> 2 AS b, -1 >>> 28 AS c, 2 > 1 AS d, 2 >= 1 AS e, '1'::int + 1 AS f, 1 -1 AS g
SELECT NOT 1 = 2 AND true, true OR false AND false, 1 <> 2, 1 != 1, 1 == 1, NULL <=> NULL
SELECT 2 BETWEEN 1 AND 3 AND false AS a, 2 NOT BETWEEN 3 AND 4 AS b, NULL IS NULL AS c, 1 IS NOT NULL AS d, NULL IS TRUE AS e, NULL IS NOT FALSE AS f, 1 IS DISTINCT FROM NULL AS g, 1 IS NOT DISTINCT FROM 1 AS h
SELECT 1 IN (1, 2), 3 NOT IN (1, NULL), 'ab' LIKE 'a%' AS l, 'a_' LIKE 'a#_' ESCAPE '#' AS e, 'AB' ILIKE 'a%' AS i, 'ab' NOT RLIKE 'c' AS r, 'ab' LIKE ANY ('x%', '%b') AS y, 'ab' NOT LIKE ALL ('x%', '%b') AS z
SELECT (1, 'a') IN ((1, 'a'), (2, 'b')) AS found
SELECT CASE dept WHEN 10 THEN 'a' WHEN 20 THEN 'b' END, CASE WHEN pay > 80 THEN 1 ELSE 0.5 END AS c FROM emp
SELECT CAST(id AS string), CAST(id + 1 AS bigint), TRY_CAST(name AS int), CAST(pay AS decimal(5, 1)) AS d, CAST(NULL AS array<array<int>>) AS n, CAST(NULL AS map<string, struct<a: int, b string>>) AS m FROM emp
SELECT DATE '2024-02-29', TIMESTAMP '2024-02-29 01:02:03.5', DATE '2024-01-31' + INTERVAL 1 MONTH AS a, DATE '2024-01-31' - INTERVAL '2' DAY AS b, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL 1 DAY 90 MINUTES AS c, TIMESTAMP '2024-01-01 00:00:00' - INTERVAL '1.5 seconds' AS d
SELECT extract(YEAR FROM DATE '2024-02-29') AS a, trim(LEADING 'x' FROM 'xxaxx') AS b, trim('x' FROM 'xxaxx') AS c, trim(BOTH FROM ' a ') AS d, substring('hello' FROM 2 FOR 3) AS e, position('l' IN 'hello') AS f, timestampadd(HOUR, 2, TIMESTAMP '2024-01-01 00:00:00') AS g, left('abc', 2) AS h
SELECT /* a /* nested */ comment */ 1 `a b`, 2 AS `x``y`, 3 value, 4 date -- the end
SELECT 128Y
SELECT DATE '2024-02-30'
-- Names
SELECT ID, Emp.NAME, `dept` FROM EMP
SELECT e.*, d.title FROM emp e JOIN dept d ON e.dept = d.dept
SELECT * EXCEPT (pay, name) FROM emp
SELECT s.a, nest.s.b, s.*, xs[0] AS x, m['k'], s['a'] FROM nest WHERE id = 1
SELECT struct(id, name AS n, 1) AS s, (id, pay) AS t, hash(*) AS h FROM emp
SELECT id + 1 AS a, a * 2 AS b, a + b AS c FROM emp
SELECT rand() AS a, a - a AS zero FROM range(0)
SELECT dept, sum(pay) AS total, total * 2 AS twice FROM emp GROUP BY dept
SELECT id + 10 AS id, id AS original FROM emp
SELECT a, b FROM (SELECT id, name FROM emp) AS t (a, b)
SELECT nme FROM emp
SELECT emp.id FROM emp e
SELECT emp.id FROM (SELECT * FROM emp)
SELECT dept FROM emp, dept
SELECT * FROM nowhere
SELECT s.c FROM nest
SELECT id.x FROM emp
SELECT x.* FROM emp
SELECT nosuch(1)
-- Joins
SELECT * FROM emp JOIN dept USING (dept)
SELECT * FROM emp NATURAL LEFT JOIN dept
SELECT * FROM emp RIGHT JOIN dept USING (dept)
SELECT dept, emp.dept, d.dept, name FROM emp FULL OUTER JOIN dept d USING (dept)
SELECT d.* FROM emp e LEFT JOIN dept d USING (dept)
SELECT * FROM emp e LEFT JOIN dept d USING (dept) WHERE d.dept IS NULL
SELECT name FROM emp e LEFT JOIN dept d USING (dept) ORDER BY d.dept DESC, id
SELECT d.dept, count(*) FROM emp e LEFT JOIN dept d USING (dept) GROUP BY d.dept
SELECT e.id, d.dept, x.title FROM emp e LEFT JOIN dept d USING (dept) JOIN dept x ON x.dept = d.dept
SELECT * FROM emp LEFT SEMI JOIN dept USING (dept)
SELECT * FROM emp ANTI JOIN dept ON emp.dept = dept.dept
SELECT a.name, b.name FROM emp a JOIN emp b ON a.dept = b.dept AND a.id < b.id
SELECT a.id, b.id, c.id FROM emp a, emp b, emp c WHERE a.id + 1 = b.id AND b.id + 1 = c.id
SELECT count(*) FROM emp CROSS JOIN dept
SELECT e.id, x.title FROM emp e LEFT JOIN (dept d JOIN dept x ON d.dept = x.dept) ON e.dept = d.dept
SELECT /*+ MERGE(e), BROADCAST(nobody) */ name, title FROM emp e JOIN dept USING (dept)
SELECT * FROM emp JOIN dept USING (title)
SELECT * FROM emp JOIN dept ON 1
-- Aggregates
SELECT dept, count(*), count(pay), count(DISTINCT pay), sum(id) + 1, round(avg(pay), 2) FROM emp GROUP BY dept
SELECT id % 2, count(*) FROM emp GROUP BY 1
SELECT id % 2 AS odd, max(name) FROM emp GROUP BY odd
SELECT id % 2 AS dept, count(*) FROM emp GROUP BY dept
SELECT (id % 2) + 1, min(id) FROM emp GROUP BY id % 2
SELECT dept, pay, count(*) FROM emp GROUP BY ALL
SELECT 7 AS k, count(*) FROM emp WHERE id < 0 GROUP BY 1
SELECT count(*) FILTER (WHERE pay > 60) AS n, first(pay) IGNORE NULLS AS f FROM emp WHERE id IN (3, 4)
SELECT dept FROM emp GROUP BY dept HAVING count(*) > 1
SELECT dept, sum(id) AS total FROM emp GROUP BY dept HAVING total > 3 AND dept > 0
SELECT count(*) FROM emp GROUP BY dept HAVING dept = 10
SELECT count(*) FROM emp GROUP BY id % 2 HAVING id % 2 = 1
SELECT dept, sum(id) AS id FROM emp GROUP BY dept HAVING id > 4
SELECT dept, max(pay) AS pay FROM emp GROUP BY dept HAVING min(pay) < 100
SELECT 1 FROM emp HAVING count(*) > 100
SELECT dept FROM emp GROUP BY dept ORDER BY sum(id) DESC
SELECT dept, count(*) AS n FROM emp GROUP BY dept HAVING n > 0 ORDER BY n DESC, dept
SELECT count(*) FROM emp GROUP BY dept ORDER BY dept
SELECT sum(n) FROM (SELECT floor(rand(1) * 3) AS salt, count(*) AS n FROM emp GROUP BY 1)
SELECT dept, pay, count(*), grouping(pay), grouping_id() FROM emp GROUP BY ROLLUP (dept, pay)
SELECT dept, sum(dept), count(*) FROM emp GROUP BY dept WITH CUBE
SELECT dept, id % 2 AS odd, count(*) FROM emp GROUP BY CUBE (dept, id % 2) HAVING grouping(dept) = 1
SELECT dept, pay, count(*) FROM emp GROUP BY GROUPING SETS ((dept), (dept), pay, ())
SELECT dept, pay, count(*) FROM emp GROUP BY dept, ROLLUP (pay) ORDER BY grouping(pay), 1, 2
SELECT DISTINCT dept, dept FROM emp ORDER BY 1 DESC NULLS FIRST
SELECT DISTINCT e.dept FROM emp e ORDER BY e.dept
SELECT DISTINCT id % 2 FROM emp ORDER BY id % 2
SELECT name, count(*) FROM emp GROUP BY dept
SELECT name, count(*) FROM emp
SELECT dept FROM emp GROUP BY dept HAVING id > 1
SELECT DISTINCT dept FROM emp ORDER BY id
SELECT count(*) FROM emp GROUP BY 2
SELECT dept FROM emp GROUP BY dept, count(*)
SELECT sum(count(*)) FROM emp
SELECT * FROM emp WHERE count(*) > 1
SELECT * FROM emp WHERE id
SELECT grouping(dept) FROM emp GROUP BY dept
-- Order and limits
SELECT name FROM emp ORDER BY pay DESC, id LIMIT 1 + 2
SELECT name AS n FROM emp e ORDER BY e.dept NULLS LAST, n DESC
SELECT -id AS id FROM emp ORDER BY id
SELECT pay, id FROM emp ORDER BY ALL DESC LIMIT ALL
SELECT id FROM emp DISTRIBUTE BY dept SORT BY pay
SELECT id FROM emp CLUSTER BY id
SELECT * FROM emp LIMIT 0
SELECT * FROM emp LIMIT -1
SELECT * FROM emp LIMIT id
SELECT id FROM emp ORDER BY 2
-- Windows
SELECT id, row_number() OVER (PARTITION BY dept ORDER BY pay DESC, id), rank() OVER (ORDER BY pay), sum(id) OVER () FROM emp
SELECT id, sum(id) OVER (ORDER BY pay), sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(*) OVER (ORDER BY pay RANGE BETWEEN 20 PRECEDING AND CURRENT ROW) AS near FROM emp
SELECT id, lag(name) OVER w AS a, lead(id, 2, -1) OVER w AS b, lag(id, -1) OVER w AS c, max(id) OVER (ORDER BY id DESC ROWS 2 PRECEDING) AS d FROM emp WINDOW w AS (ORDER BY id)
SELECT id, id - avg(id * 2) OVER (PARTITION BY id % 2) AS gap, sum(id) OVER (ORDER BY id DESC RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING) AS r FROM emp
SELECT dept, sum(id) AS total, rank() OVER (ORDER BY sum(id) DESC) AS place, sum(sum(id)) OVER () AS everything FROM emp GROUP BY dept HAVING count(pay) > 0 ORDER BY place
SELECT id, row_number() OVER (ORDER BY id DESC) AS n, n + 1 AS m FROM emp
SELECT id, last(pay, true) OVER (ORDER BY id) AS a FROM emp
SELECT sum(id) FILTER (WHERE pay > 60) OVER () FROM emp
SELECT d, count(*) OVER (ORDER BY d RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND CURRENT ROW) AS n FROM VALUES DATE '2024-01-01', DATE '2024-01-02', DATE '2024-01-04' t(d)
SELECT row_number() FROM emp
SELECT rank() OVER () FROM emp
SELECT count(DISTINCT id) OVER () FROM emp
SELECT abs(id) OVER () FROM emp
SELECT * FROM emp WHERE rank() OVER (ORDER BY id) = 1
SELECT sum(id) OVER nowhere FROM emp
-- Generators
SELECT id, explode(xs) FROM nest
SELECT posexplode_outer(xs) AS (p, x), id FROM nest
SELECT id, explode(m) FROM nest
SELECT explode(array(1, 2)) AS a, explode(array('x', 'y')) AS b
SELECT dept, explode(collect_list(id)) AS id FROM emp GROUP BY dept
SELECT id, t.x, p, y FROM nest LATERAL VIEW OUTER explode(xs) t AS x LATERAL VIEW posexplode(array(x, 0)) u AS p, y
SELECT explode(xs) AS x FROM nest ORDER BY id, x DESC
SELECT * FROM explode(array(3, 4))
SELECT explode(xs) + 1 FROM nest
SELECT posexplode(xs) AS x FROM nest
-- Subqueries
SELECT id, (SELECT max(id) FROM emp) FROM emp WHERE pay > (SELECT avg(pay) FROM emp)
SELECT id FROM emp WHERE dept IN (SELECT dept FROM dept)
SELECT id FROM emp WHERE dept NOT IN (SELECT dept FROM dept)
SELECT id FROM emp WHERE dept NOT IN (SELECT dept FROM dept WHERE dept > 0)
SELECT id FROM emp WHERE dept NOT IN (SELECT dept FROM dept WHERE false)
SELECT id FROM emp WHERE (dept, pay) NOT IN (SELECT dept, pay FROM emp WHERE id IN (2, 3))
SELECT id FROM emp WHERE (dept, pay) IN (SELECT dept, max(pay) FROM emp GROUP BY dept)
SELECT id FROM emp WHERE id = 4 OR dept IN (SELECT dept FROM dept)
SELECT id FROM emp WHERE id = 1 OR dept NOT IN (SELECT dept FROM dept WHERE dept > 0)
SELECT id, dept IN (SELECT dept FROM dept) AS a, dept NOT IN (SELECT dept FROM dept WHERE dept > 0) AS b FROM emp
SELECT id FROM emp WHERE (dept IN (SELECT dept FROM dept)) IS NULL
SELECT id FROM emp WHERE NOT (id = 1 OR dept IN (SELECT dept FROM dept WHERE dept > 10))
SELECT id FROM emp WHERE id IN (SELECT CAST(id AS bigint) + 1 FROM emp)
SELECT title FROM dept d WHERE EXISTS (SELECT 1 FROM emp WHERE emp.dept = d.dept AND pay > 60)
SELECT title FROM dept d WHERE NOT EXISTS (SELECT * FROM emp e WHERE e.dept = d.dept LIMIT 1)
SELECT id FROM emp a WHERE EXISTS (SELECT a.id FROM emp b WHERE b.pay > a.pay)
SELECT id, EXISTS (SELECT 1 FROM dept WHERE title = 'art') AS e FROM emp
SELECT id FROM emp a WHERE pay = (SELECT max(pay) FROM emp b WHERE b.dept = a.dept)
SELECT title, (SELECT count(*) FROM emp WHERE emp.dept = d.dept) AS n, (SELECT count(*) + coalesce(sum(id), -5) FROM emp WHERE emp.dept = d.dept) AS m FROM dept d
SELECT title FROM dept d WHERE (SELECT count(*) FROM emp WHERE emp.dept = d.dept) = 0
SELECT title, (SELECT count(*) FROM emp WHERE emp.dept = d.dept HAVING count(*) < 2) AS n FROM dept d
SELECT title, (SELECT count(*) FROM emp WHERE emp.dept = d.dept GROUP BY emp.dept) AS n FROM dept d
SELECT title FROM dept d WHERE EXISTS (SELECT count(*) FROM emp WHERE emp.dept = d.dept)
SELECT title FROM dept d WHERE 0 IN (SELECT count(*) FROM emp WHERE emp.dept = d.dept)
SELECT id, (SELECT title FROM dept d WHERE d.dept = e.dept) AS title FROM emp e
SELECT id, (SELECT coalesce(title, '?') || e.name FROM dept d WHERE d.dept = e.dept) AS label FROM emp e
SELECT id, (SELECT e.id + 1) AS next FROM emp e
SELECT title, (SELECT name FROM emp e WHERE e.dept = d.dept) AS name FROM dept d
SELECT (SELECT max(title) FROM dept d WHERE d.dept = e.dept) AS title, count(*) FROM emp e GROUP BY 1
SELECT dept, count(*) FROM emp GROUP BY dept HAVING count(*) >= (SELECT count(*) - 1 FROM dept) OR dept IN (SELECT dept FROM dept)
SELECT sum(CASE WHEN EXISTS (SELECT 1 FROM dept d WHERE d.dept = e.dept) THEN 1 ELSE 0 END) AS n FROM emp e
SELECT id FROM emp e WHERE dept IN (SELECT dept FROM dept d WHERE EXISTS (SELECT 1 FROM emp x WHERE x.dept = d.dept AND x.pay IS NULL))
SELECT id FROM emp e WHERE EXISTS (SELECT 1 FROM dept d JOIN emp x ON x.dept = d.dept WHERE x.id = e.id + 1)
SELECT id, (SELECT count(*) FROM emp b WHERE b.id < a.id) AS before FROM emp a
SELECT id, (SELECT sum(b.id) FROM emp b WHERE b.dept = a.dept AND b.pay >= a.pay) AS total FROM emp a
SELECT e.id, d.title FROM emp e JOIN dept d ON e.dept = d.dept AND e.id IN (SELECT id FROM nest)
SELECT id FROM emp WHERE id IN ((SELECT 1) UNION (SELECT 2))
SELECT id FROM emp WHERE (dept IN (SELECT dept FROM dept WHERE dept > 10)) = false
SELECT id FROM emp WHERE NOT (dept NOT IN (SELECT dept FROM dept))
SELECT id FROM emp e WHERE pay NOT IN (SELECT pay FROM emp x WHERE x.dept = e.dept AND x.id <> e.id)
SELECT e.id, d.title FROM emp e LEFT JOIN dept d ON e.dept = d.dept AND d.dept IN (SELECT dept FROM emp WHERE pay > 90)
SELECT e.id, d.title FROM emp e FULL JOIN dept d ON e.dept = d.dept AND EXISTS (SELECT 1 FROM nest n WHERE n.id = e.id)
SELECT title, (SELECT name FROM emp e WHERE e.dept = d.dept ORDER BY pay, id DESC LIMIT 1) AS lowest FROM dept d
SELECT title FROM dept d WHERE 80 IN (SELECT pay FROM emp e WHERE e.dept = d.dept ORDER BY id LIMIT 2)
SELECT (SELECT id FROM emp)
SELECT (SELECT id, name FROM emp)
SELECT id FROM emp WHERE id IN (SELECT id, name FROM emp)
-- Set operations, CTEs and VALUES
SELECT dept FROM emp UNION SELECT dept FROM dept ORDER BY dept
SELECT id, id FROM emp UNION ALL SELECT 0.5, 10L UNION ALL SELECT NULL, NULL
SELECT id, id FROM nest UNION ALL SELECT 7, 8
SELECT dept FROM emp INTERSECT SELECT dept FROM dept
SELECT dept FROM emp EXCEPT SELECT dept FROM dept
SELECT pay FROM emp EXCEPT ALL SELECT pay FROM emp WHERE id IN (2, 4)
SELECT pay FROM emp INTERSECT ALL SELECT pay FROM emp WHERE id > 2
SELECT 1 AS x UNION SELECT 2 INTERSECT SELECT 3
SELECT 1 AS x UNION SELECT 1 UNION ALL SELECT 1 MINUS SELECT 2
(SELECT id FROM emp ORDER BY id LIMIT 1) UNION ALL (SELECT id FROM emp ORDER BY id DESC LIMIT 1)
SELECT * FROM ((SELECT 1 AS x) UNION ALL (SELECT 2)) t
WITH a AS (SELECT id FROM emp), b (n) AS (SELECT id + 1 FROM a) SELECT a.id, b.n FROM a JOIN b ON a.id = b.n
WITH emp AS (SELECT max(id) AS id FROM emp) SELECT * FROM emp x, emp y
WITH t AS (SELECT 1 AS x) SELECT * FROM (WITH t AS (SELECT 2 AS x) SELECT * FROM t) WHERE x > (SELECT x FROM t)
WITH t AS (SELECT id, rand() AS r FROM range(20)) SELECT count(*) FROM t a JOIN t b ON a.r = b.r
VALUES (1, 'a'), (2.5, NULL)
SELECT * FROM VALUES 1, 2 + 3 AS t
SELECT * FROM range(10, 0, -4) r (n)
SELECT count(*), sum(id) FROM (SELECT * FROM range(0, 1000, 1, 3)) TABLESAMPLE (10 PERCENT) REPEATABLE (5)
SELECT /*+ REPARTITION(3, id) */ id FROM range(0, 4, 1, 1)
SELECT count(DISTINCT p) FROM (SELECT spark_partition_id() AS p FROM (SELECT /*+ COALESCE(2) */ id FROM range(0, 100, 1, 8)))
TABLE dept
SELECT 1, 2 UNION SELECT 1
SELECT 1 UNION SELECT array(1)
VALUES (1), (1, 2)
VALUES (1), (array(1))
-- Commands
CREATE TEMP VIEW emp AS SELECT 1
CREATE OR REPLACE TEMPORARY VIEW v AS SELECT id FROM range(3)
CACHE TABLE c OPTIONS ('storageLevel' 'DISK_ONLY') AS SELECT id * 2 AS n FROM v
SELECT * FROM c
CREATE TEMP VIEW w AS SELECT max(id) AS top FROM v
CREATE OR REPLACE TEMP VIEW v AS SELECT id FROM range(9)
SELECT * FROM w
CREATE OR REPLACE TEMP VIEW v AS SELECT top AS id FROM w
DESCRIBE nest
UNCACHE TABLE c
UNCACHE TABLE IF EXISTS nowhere
DROP VIEW c
DROP VIEW c
SET spark.sql.shuffle.partitions = 3
SET spark.sql.shuffle.partitions
SELEC 1
SELECT 1 +
SELECT (1
SELECT * FROM emp ORDER id
-- Session variables. These run in order.
DECLARE VARIABLE day = DATE'2026-01-02'
DECLARE n INT DEFAULT 2 + 1
DECLARE OR REPLACE VAR Label STRING
DECLARE session.ratio DECIMAL(5, 2) = 1.005
DECLARE x, y BIGINT DEFAULT 7
DECLARE list = array(1, n)
SELECT day, n, label, ratio, x, y, list
SELECT n + 1, -ratio, session.n, system.session.N, list[1], upper(label)
DECLARE n = 5
DECLARE bare
DECLARE z, z INT
DECLARE other.z INT
DECLARE z INT = 'many'
DECLARE z INT = '12'
DECLARE OR REPLACE z INT = array(1)
DECLARE OR REPLACE z = (SELECT max(id) FROM range(3))
DECLARE OR REPLACE z = missing
DECLARE OR REPLACE z = NULL
SELECT z
SELECT id FROM range(10) ORDER BY id LIMIT n
SELECT n, session.n FROM VALUES (40) t(n)
SELECT 9 AS n, n + 1 AS next
SELECT id % n AS k, count(*) FROM range(10) GROUP BY id % n
SELECT n, count(*) FROM range(10) GROUP BY n
SELECT id, n FROM range(3) ORDER BY n, id
SELECT (SELECT count(*) FROM range(10) WHERE id < n) AS below
CREATE TEMP VIEW first_n AS SELECT id FROM range(10) WHERE id < n
SET VAR n = n + 2
SELECT * FROM first_n
SET VARIABLE x = y + 1, y = x + 10, label = 12
SELECT x, y, label
SET VAR (x, label) = (SELECT max(id), 'most' FROM range(4))
SET VAR y = (SELECT count(*) FROM first_n)
SELECT x, y, label
SET VAR (x, y) = (SELECT id, id FROM range(0))
SET VAR n = DEFAULT, label = DEFAULT
SELECT x, y, n, label
SET VAR (x, y) = (SELECT id, id FROM range(2))
SET VAR x = (SELECT id FROM range(2))
SET VAR (x, y) = (SELECT 1)
SET VAR x = 1, X = 2
SET VAR missing = 1
SET VAR n = 'many'
SET VAR n = '8'
SET VAR n = 5000000000
SET VAR n = array(1)
SET VAR day = '2026-03-04'
SET n = 1
SELECT n, day
DECLARE point = named_struct('a', 1, 'b', 'two')
SELECT point.b, session.point.a
DROP TEMPORARY VARIABLE n
DROP TEMPORARY VARIABLE n
DROP TEMP VAR IF EXISTS n
DROP VARIABLE x
SELECT n
SELECT * FROM first_n
