-- HyperLogLog sketches. A few values are a list, more are a set, and many are registers.
SELECT hll_sketch_agg(id), hll_sketch_agg(name), hll_sketch_agg(CAST(name AS BINARY), 4), hll_sketch_agg(dept, 21) FROM (SELECT /*+ COALESCE(1) */ * FROM staff)
SELECT hll_sketch_agg(id), hll_sketch_estimate(hll_sketch_agg(id)), hll_union_agg(CAST(NULL AS BINARY)) FROM nobody
SELECT hll_sketch_agg(s) FROM VALUES (''), (NULL) t(s)
SELECT hll_sketch_agg(v) FROM VALUES (-1L), (0L), (9223372036854775807L), (-9223372036854775808L) t(v)
SELECT hll_sketch_agg(v) FROM VALUES (-1), (2147483647), (-2147483648) t(v)
SELECT id, hll_sketch_agg(repeat('é', id) || repeat('x', id % 2)) FROM range(20) GROUP BY id
SELECT n, md5(hll_sketch_agg(id)), hll_sketch_estimate(hll_sketch_agg(id)) FROM range(0, 20000, 1, 1) LATERAL VIEW explode(array(7, 8, 24, 25, 384, 385, 3000, 20000)) AS n WHERE id < n GROUP BY n
SELECT n, md5(hll_sketch_agg(id)), hll_sketch_estimate(hll_sketch_agg(id)) FROM range(0, 60000, 1, 3) LATERAL VIEW explode(array(10000, 2000, 100, 50, 20, 7, 3, 1)) AS n WHERE id % n = 0 GROUP BY n
SELECT hll_sketch_agg(id, 4), hll_sketch_agg(id, 5), md5(hll_sketch_agg(id, 7)), md5(hll_sketch_agg(id, 8)), md5(hll_sketch_agg(id, 16)), md5(hll_sketch_agg(id, 21)) FROM range(0, 30000, 1, 3)
SELECT n, hll_sketch_estimate(hll_sketch_agg(id, 4)) a, hll_sketch_estimate(hll_sketch_agg(id, 5)) b, hll_sketch_estimate(hll_sketch_agg(id, 6)) c, hll_sketch_estimate(hll_sketch_agg(id, 9)) d, hll_sketch_estimate(hll_sketch_agg(id, 15)) e, hll_sketch_estimate(hll_sketch_agg(id, 18)) f FROM range(0, 60000, 1, 2) LATERAL VIEW explode(array(5000, 3000, 1500, 600, 200, 30, 4, 1)) AS n WHERE id % n = 0 GROUP BY n
SELECT id, hll_sketch_estimate(hll_sketch_agg(dept) OVER (ORDER BY id)) FROM staff
WITH s AS (SELECT n, hll_sketch_agg(id * n) h FROM range(0, 5000, 1, 1) LATERAL VIEW explode(array(5, 100, 300, 5000)) AS n WHERE id < n GROUP BY n) SELECT a.n, b.n, md5(hll_union(a.h, b.h)), hll_sketch_estimate(hll_union(a.h, b.h)) FROM s a, s b
WITH s AS (SELECT n, hll_sketch_agg(id * n, 9) small, hll_sketch_agg(-id * n) large FROM range(0, 5000, 1, 1) LATERAL VIEW explode(array(5, 30, 300, 5000)) AS n WHERE id < n GROUP BY n) SELECT a.n, b.n, md5(hll_union(a.small, b.large, true)), md5(hll_union(a.large, b.small, true)) FROM s a, s b
WITH s AS (SELECT n, hll_sketch_agg(id * n, 9) small, hll_sketch_agg(-id * n) large FROM range(0, 5000, 1, 1) LATERAL VIEW explode(array(5, 30, 300, 5000)) AS n WHERE id < n GROUP BY n) SELECT a.n, b.n, md5(hll_union_agg(h, true)), hll_sketch_estimate(hll_union_agg(h, true)) FROM s a, s b LATERAL VIEW explode(array(a.large, b.small, b.large)) AS h GROUP BY a.n, b.n
SELECT hll_sketch_estimate(NULL), hll_union(NULL, hll_sketch_agg(1)), hll_union(hll_sketch_agg(1), hll_sketch_agg(2), NULL), hll_union(hll_sketch_agg(1), hll_sketch_agg(2))
SELECT hll_sketch_estimate(X'0201070C030802082BF2FB06862FF90D') AS compact
