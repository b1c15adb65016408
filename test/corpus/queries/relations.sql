-- Subqueries
SELECT id FROM staff WHERE dept IN (SELECT dept FROM depts)
SELECT id FROM staff WHERE dept NOT IN (SELECT dept FROM depts)
SELECT id FROM staff WHERE dept NOT IN (SELECT dept FROM depts WHERE dept IS NOT NULL)
SELECT id FROM staff WHERE dept NOT IN (SELECT dept FROM nobody)
SELECT id FROM staff WHERE (dept, pay) IN (SELECT dept, budget FROM depts)
SELECT id FROM staff WHERE (dept, pay) NOT IN (SELECT dept, budget FROM depts)
SELECT id FROM staff s WHERE pay IN (SELECT budget FROM depts d WHERE d.dept = s.dept)
SELECT id FROM staff s WHERE pay NOT IN (SELECT budget FROM depts d WHERE d.dept = s.dept)
SELECT id FROM staff s WHERE EXISTS (SELECT 1 FROM depts d WHERE d.dept = s.dept)
SELECT id FROM staff s WHERE NOT EXISTS (SELECT * FROM depts d WHERE d.dept = s.dept AND d.budget > s.pay)
SELECT id FROM staff WHERE EXISTS (SELECT 1 FROM nobody)
SELECT id FROM staff WHERE NOT EXISTS (SELECT 1 FROM nobody)
SELECT id FROM staff s WHERE pay < 60 OR EXISTS (SELECT 1 FROM staff b WHERE b.boss = s.id)
SELECT id FROM staff WHERE remote OR dept IN (SELECT dept FROM depts WHERE budget > 100)
SELECT id, EXISTS (SELECT 1 FROM staff b WHERE b.boss = s.id) leads FROM staff s
SELECT id FROM staff WHERE pay > (SELECT avg(pay) FROM staff)
SELECT id, (SELECT max(budget) FROM depts) top, (SELECT id FROM nobody) none FROM staff
SELECT (SELECT count(*) FROM staff), (SELECT min(title) FROM depts)
SELECT id, (SELECT max(budget) FROM depts d WHERE d.dept = s.dept) top FROM staff s
SELECT id, (SELECT count(*) FROM staff b WHERE b.boss = s.id) reports FROM staff s
SELECT id FROM staff s WHERE (SELECT count(*) + 1 FROM depts d WHERE d.dept = s.dept) = 1
SELECT id FROM staff s WHERE pay = (SELECT max(pay) FROM staff t WHERE t.dept = s.dept)
SELECT id, (SELECT name FROM staff b WHERE b.id = s.boss) boss FROM staff s
SELECT dept FROM staff GROUP BY dept HAVING sum(pay) > (SELECT min(budget) * 2 FROM depts)
SELECT id FROM staff WHERE dept IN (SELECT dept FROM depts WHERE budget > (SELECT min(pay) FROM staff WHERE id IN (SELECT boss FROM staff)))
SELECT count(*) FROM many WHERE s IN (SELECT s FROM many WHERE k = 3)
SELECT t.b, t.a FROM (SELECT id, name FROM staff WHERE pay > 60) t(a, b) WHERE a > 2
WITH rich AS (SELECT * FROM staff WHERE pay > 80), teams AS (SELECT dept, count(*) n FROM rich GROUP BY dept) SELECT id, n FROM rich JOIN teams USING (dept)
WITH t(x) AS (SELECT id FROM staff) SELECT a.x, b.x FROM t a JOIN t b ON a.x = b.x * 2
WITH staff AS (SELECT 1 id) SELECT * FROM (WITH u AS (SELECT id + 1 id FROM staff) SELECT * FROM u)
-- Set operations
SELECT dept FROM staff UNION ALL SELECT dept FROM depts
SELECT dept FROM staff UNION SELECT dept FROM depts
SELECT a FROM ints UNION SELECT l FROM ints UNION ALL SELECT p FROM money
SELECT x FROM reals UNION SELECT z FROM reals
SELECT id, name FROM nobody UNION ALL SELECT 1, NULL
SELECT d FROM times UNION SELECT ts FROM times
SELECT xs FROM lists UNION SELECT array(1.5)
SELECT dept FROM staff INTERSECT SELECT dept FROM depts
SELECT dept FROM staff EXCEPT SELECT dept FROM depts
SELECT dept FROM staff INTERSECT ALL SELECT dept FROM depts
SELECT dept FROM staff EXCEPT ALL SELECT dept FROM depts
SELECT dept, pay FROM staff MINUS SELECT dept, budget FROM depts
SELECT 1 n UNION SELECT 2 INTERSECT SELECT 3
SELECT * FROM (SELECT id, pay FROM staff UNION ALL SELECT dept, budget FROM depts) WHERE pay > 100
(SELECT id FROM staff ORDER BY id LIMIT 2) UNION ALL (SELECT id FROM staff ORDER BY id DESC LIMIT 2) ORDER BY id
SELECT count(*) FROM (SELECT s FROM many EXCEPT SELECT s FROM many WHERE k < 80)
-- Order and limits
SELECT id, pay FROM staff ORDER BY pay, id
SELECT id, pay FROM staff ORDER BY pay DESC, id DESC
SELECT id FROM staff ORDER BY dept NULLS LAST, name DESC NULLS FIRST, id
SELECT name, -id n FROM staff ORDER BY 1, n
SELECT id, x FROM reals WHERE id > 1 ORDER BY x
SELECT id, f FROM reals WHERE id > 1 ORDER BY f DESC
SELECT l FROM edges ORDER BY l
SELECT l FROM edges ORDER BY l DESC
SELECT s FROM words ORDER BY s
SELECT binary(s) b FROM words ORDER BY b DESC
SELECT w FROM money ORDER BY w
SELECT p, id FROM money ORDER BY p DESC, id
SELECT remote, id FROM staff ORDER BY remote, id
SELECT id FROM staff ORDER BY pay DESC, id LIMIT 3
SELECT id FROM staff ORDER BY id LIMIT 3 OFFSET 7
SELECT id FROM staff LIMIT 0
SELECT count(*) FROM (SELECT * FROM many LIMIT 2500)
SELECT id, s FROM many ORDER BY s DESC, id LIMIT 12
SELECT * FROM (SELECT id FROM staff ORDER BY id LIMIT 5) WHERE id > 3
SELECT id FROM many WHERE k = 7 ORDER BY x DESC, s, id
SELECT id, dept FROM staff DISTRIBUTE BY dept SORT BY id
SELECT id FROM staff CLUSTER BY id
SELECT /*+ REPARTITION(3) */ id, name FROM staff
SELECT /*+ COALESCE(1) */ k FROM many WHERE id < 5
SELECT /*+ REBALANCE(dept) */ id, dept FROM staff
-- Sources and names
SELECT * FROM range(5)
SELECT * FROM range(10, 0, -3)
SELECT * FROM range(0)
SELECT * FROM range(9223372036854775800, 9223372036854775807, 3, 2)
VALUES (1, 'a'), (2.5, NULL)
SELECT ID, Staff.NAME, `pay` AS `a b` FROM STAFF WHERE Dept = 10
SELECT d.*, s.id FROM staff s JOIN depts d ON s.pay = d.budget
SELECT id + 1 AS next, next * 2 AS twice FROM staff
SELECT * EXCEPT (name, boss) FROM staff
