-- Every join type, with each kind of condition
SELECT s.id, d.dept, d.title FROM staff s INNER JOIN depts d ON s.dept = d.dept
SELECT s.id, d.dept, d.title FROM staff s INNER JOIN depts d ON s.dept <=> d.dept
SELECT s.id, d.dept, d.title FROM staff s INNER JOIN depts d ON s.dept = d.dept AND s.pay < d.budget
SELECT s.id, d.dept, d.title FROM staff s INNER JOIN depts d ON s.dept = d.dept AND s.pay = d.budget
SELECT s.id, d.dept, d.title FROM staff s INNER JOIN depts d ON s.pay > d.budget
SELECT s.id, d.dept, d.title FROM staff s INNER JOIN depts d ON s.dept = d.dept OR s.pay = d.budget
SELECT * FROM staff INNER JOIN depts USING (dept)
SELECT s.id, d.dept, d.title FROM nobody s INNER JOIN depts d ON s.dept = d.dept
SELECT d.title, s.id FROM depts d INNER JOIN nobody s ON s.dept = d.dept
SELECT count(*), sum(hash(a.id, b.id, b.s)) FROM many a INNER JOIN (SELECT * FROM many WHERE id % 9 = 0) b ON a.k = b.k + 5 AND a.g = b.g AND a.x <> b.x
SELECT s.id, d.dept, d.title FROM staff s LEFT JOIN depts d ON s.dept = d.dept
SELECT s.id, d.dept, d.title FROM staff s LEFT JOIN depts d ON s.dept <=> d.dept
SELECT s.id, d.dept, d.title FROM staff s LEFT JOIN depts d ON s.dept = d.dept AND s.pay < d.budget
SELECT s.id, d.dept, d.title FROM staff s LEFT JOIN depts d ON s.dept = d.dept AND s.pay = d.budget
SELECT s.id, d.dept, d.title FROM staff s LEFT JOIN depts d ON s.pay > d.budget
SELECT s.id, d.dept, d.title FROM staff s LEFT JOIN depts d ON s.dept = d.dept OR s.pay = d.budget
SELECT * FROM staff LEFT JOIN depts USING (dept)
SELECT s.id, d.dept, d.title FROM nobody s LEFT JOIN depts d ON s.dept = d.dept
SELECT d.title, s.id FROM depts d LEFT JOIN nobody s ON s.dept = d.dept
SELECT count(*), sum(hash(a.id, b.id, b.s)) FROM many a LEFT JOIN (SELECT * FROM many WHERE id % 9 = 0) b ON a.k = b.k + 5 AND a.g = b.g AND a.x <> b.x
SELECT s.id, d.dept, d.title FROM staff s RIGHT JOIN depts d ON s.dept = d.dept
SELECT s.id, d.dept, d.title FROM staff s RIGHT JOIN depts d ON s.dept <=> d.dept
SELECT s.id, d.dept, d.title FROM staff s RIGHT JOIN depts d ON s.dept = d.dept AND s.pay < d.budget
SELECT s.id, d.dept, d.title FROM staff s RIGHT JOIN depts d ON s.dept = d.dept AND s.pay = d.budget
SELECT s.id, d.dept, d.title FROM staff s RIGHT JOIN depts d ON s.pay > d.budget
SELECT s.id, d.dept, d.title FROM staff s RIGHT JOIN depts d ON s.dept = d.dept OR s.pay = d.budget
SELECT * FROM staff RIGHT JOIN depts USING (dept)
SELECT s.id, d.dept, d.title FROM nobody s RIGHT JOIN depts d ON s.dept = d.dept
SELECT d.title, s.id FROM depts d RIGHT JOIN nobody s ON s.dept = d.dept
SELECT count(*), sum(hash(a.id, b.id, b.s)) FROM many a RIGHT JOIN (SELECT * FROM many WHERE id % 9 = 0) b ON a.k = b.k + 5 AND a.g = b.g AND a.x <> b.x
SELECT s.id, d.dept, d.title FROM staff s FULL JOIN depts d ON s.dept = d.dept
SELECT s.id, d.dept, d.title FROM staff s FULL JOIN depts d ON s.dept <=> d.dept
SELECT s.id, d.dept, d.title FROM staff s FULL JOIN depts d ON s.dept = d.dept AND s.pay < d.budget
SELECT s.id, d.dept, d.title FROM staff s FULL JOIN depts d ON s.dept = d.dept AND s.pay = d.budget
SELECT s.id, d.dept, d.title FROM staff s FULL JOIN depts d ON s.pay > d.budget
SELECT s.id, d.dept, d.title FROM staff s FULL JOIN depts d ON s.dept = d.dept OR s.pay = d.budget
SELECT * FROM staff FULL JOIN depts USING (dept)
SELECT s.id, d.dept, d.title FROM nobody s FULL JOIN depts d ON s.dept = d.dept
SELECT d.title, s.id FROM depts d FULL JOIN nobody s ON s.dept = d.dept
SELECT count(*), sum(hash(a.id, b.id, b.s)) FROM many a FULL JOIN (SELECT * FROM many WHERE id % 9 = 0) b ON a.k = b.k + 5 AND a.g = b.g AND a.x <> b.x
SELECT s.id FROM staff s LEFT SEMI JOIN depts d ON s.dept = d.dept
SELECT s.id FROM staff s LEFT SEMI JOIN depts d ON s.dept <=> d.dept
SELECT s.id FROM staff s LEFT SEMI JOIN depts d ON s.dept = d.dept AND s.pay < d.budget
SELECT s.id FROM staff s LEFT SEMI JOIN depts d ON s.dept = d.dept AND s.pay = d.budget
SELECT s.id FROM staff s LEFT SEMI JOIN depts d ON s.pay > d.budget
SELECT s.id FROM staff s LEFT SEMI JOIN depts d ON s.dept = d.dept OR s.pay = d.budget
SELECT * FROM staff LEFT SEMI JOIN depts USING (dept)
SELECT s.id FROM nobody s LEFT SEMI JOIN depts d ON s.dept = d.dept
SELECT d.title FROM depts d LEFT SEMI JOIN nobody s ON s.dept = d.dept
SELECT count(*), sum(hash(a.id)) FROM many a LEFT SEMI JOIN (SELECT * FROM many WHERE id % 9 = 0) b ON a.k = b.k + 5 AND a.g = b.g AND a.x <> b.x
SELECT s.id FROM staff s LEFT ANTI JOIN depts d ON s.dept = d.dept
SELECT s.id FROM staff s LEFT ANTI JOIN depts d ON s.dept <=> d.dept
SELECT s.id FROM staff s LEFT ANTI JOIN depts d ON s.dept = d.dept AND s.pay < d.budget
SELECT s.id FROM staff s LEFT ANTI JOIN depts d ON s.dept = d.dept AND s.pay = d.budget
SELECT s.id FROM staff s LEFT ANTI JOIN depts d ON s.pay > d.budget
SELECT s.id FROM staff s LEFT ANTI JOIN depts d ON s.dept = d.dept OR s.pay = d.budget
SELECT * FROM staff LEFT ANTI JOIN depts USING (dept)
SELECT s.id FROM nobody s LEFT ANTI JOIN depts d ON s.dept = d.dept
SELECT d.title FROM depts d LEFT ANTI JOIN nobody s ON s.dept = d.dept
SELECT count(*), sum(hash(a.id)) FROM many a LEFT ANTI JOIN (SELECT * FROM many WHERE id % 9 = 0) b ON a.k = b.k + 5 AND a.g = b.g AND a.x <> b.x
-- Other shapes
SELECT s.id, d.title FROM staff s CROSS JOIN depts d
SELECT s.id, d.title FROM staff s, depts d WHERE s.dept = d.dept AND d.budget > 100
SELECT count(*) FROM staff, nobody
SELECT * FROM staff NATURAL JOIN depts
SELECT s.name, b.name FROM staff s LEFT JOIN staff b ON s.boss = b.id
SELECT s.id, b.id, d.title FROM staff s JOIN staff b ON s.boss = b.id LEFT JOIN depts d ON b.dept = d.dept
SELECT s.id, d.title FROM staff s LEFT JOIN depts d ON s.dept = d.dept WHERE d.budget > 100
SELECT s.id FROM staff s LEFT JOIN depts d ON s.dept = d.dept WHERE d.dept IS NULL
SELECT s.id, d.title FROM staff s FULL JOIN depts d ON s.dept = d.dept WHERE coalesce(d.budget, 0) < 100
SELECT s.id, d.title FROM staff s LEFT JOIN depts d ON s.dept = d.dept AND s.remote AND d.budget > 100
SELECT s.id, d.title FROM staff s FULL JOIN depts d ON false
SELECT s.id, d.one, d.one IS NULL FROM staff s LEFT JOIN (SELECT dept, 1 one FROM depts) d ON s.dept = d.dept
SELECT dept, s.dept, d.dept FROM staff s FULL JOIN depts d USING (dept)
SELECT a.id, b.id FROM reals a JOIN reals b ON a.x = b.z
SELECT a.id, b.id FROM reals a JOIN reals b ON a.f <=> b.f
SELECT a.id, b.id FROM edges a JOIN edges b ON a.l = b.l
SELECT a.id, b.id FROM ints a JOIN ints b ON a.a = b.l
SELECT a.id, b.id FROM words a FULL JOIN words b ON left(a.s, 1) = b.part
SELECT a.id, b.id FROM money a JOIN money b ON a.p = b.w
SELECT a.id, b.id FROM times a JOIN times b ON a.d = date(b.ts)
SELECT d.title, count(s.id), sum(s.pay) FROM depts d LEFT JOIN staff s ON s.dept = d.dept GROUP BY d.title
SELECT /*+ BROADCAST(d) */ s.id, d.title FROM staff s RIGHT JOIN depts d ON s.dept = d.dept
SELECT /*+ MERGE(s) */ s.id, d.title FROM staff s JOIN depts d ON s.dept = d.dept
SELECT count(*), sum(a.id - b.id) FROM many a JOIN many b ON a.s = b.s
SELECT count(*), sum(hash(a.id, b.id)) FROM (SELECT * FROM many WHERE id < 300) a JOIN (SELECT * FROM many WHERE id > 4500) b ON a.g = b.g
