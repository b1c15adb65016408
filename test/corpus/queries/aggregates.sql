SELECT count(*), count(1), count(a), count(a, b), count(NULL), count_if(a > 0) FROM ints
SELECT sum(a), sum(l), sum(y), avg(a), mean(h), avg(l), min(a), max(l), min(y) FROM ints
SELECT count(*), count(pay), sum(pay), avg(pay), min(name), max(pay), first(id), stddev(pay), collect_list(id), bool_and(remote), max_by(id, pay) FROM nobody
SELECT dept, count(*), sum(pay) FROM nobody GROUP BY dept
SELECT min(l), max(l), min(i), max(i), sum(i), avg(i) FROM edges
SELECT try_sum(l), try_avg(l), try_sum(i) FROM edges WHERE l > 0
SELECT min(x), max(x), sum(x), avg(z), min(f), max(f), count(DISTINCT x) FROM reals
SELECT sum(x), avg(x), sum(f), avg(f), try_sum(x) FROM reals WHERE abs(x) < 1e20
SELECT sum(p), avg(p), min(p), max(q), sum(q), avg(q), try_sum(p), try_avg(q) FROM money
SELECT sum(w), avg(w), min(w), max(w), sum(p * q), stddev(p) FROM money
SELECT p, sum(w), avg(q), count(*) FROM money GROUP BY p
SELECT w, count(*) FROM money GROUP BY w
SELECT sum(p), avg(p), sum(w) FROM money WHERE p IS NULL
SELECT try_sum(v) FROM VALUES (99999999999999999999999999999999999999), (1) t(v)
SELECT min(s), max(s), min(part), max(binary(s)), count(DISTINCT part) FROM words
SELECT sum(s), avg(s), sum(NULL), max(NULL) FROM numerals WHERE id < 6
SELECT dept, count(*), count(pay), sum(pay), avg(pay), min(name), max(name) FROM staff GROUP BY dept
SELECT dept, bool_and(remote), bool_or(remote), every(pay > 60), any(pay > 100), some(remote), min(remote), count_if(remote) FROM staff GROUP BY dept
SELECT dept, stddev(pay), std(pay), stddev_samp(pay), stddev_pop(pay), variance(pay), var_samp(pay), var_pop(pay) FROM staff GROUP BY dept
SELECT corr(id, pay), covar_pop(id, pay), covar_samp(pay, boss) FROM staff
SELECT dept, max_by(name, id), min_by(name, id), max_by(id, pay * 100 + id), min_by(pay, name) FROM staff GROUP BY dept
SELECT id, first(name), last(name), any_value(pay), first_value(boss), last_value(boss), first(pay, true), last(pay, true) FROM staff GROUP BY id
SELECT first(pay) IGNORE NULLS a, last(pay, true) b, any_value(pay, true) c FROM staff WHERE dept = 20
SELECT dept, sort_array(collect_list(pay)), sort_array(collect_set(pay)), sort_array(array_agg(name)) FROM staff GROUP BY dept
SELECT sort_array(collect_set(xs)), size(collect_list(ss)), sort_array(collect_list(struct(id, ys))) FROM lists
SELECT sort_array(collect_set(p)), sort_array(collect_list(w)), sort_array(collect_list(DISTINCT p)) FROM money
SELECT count(DISTINCT dept), sum(DISTINCT pay), avg(DISTINCT pay), count(*) FROM staff
SELECT dept, count(DISTINCT pay), count(DISTINCT name), sum(pay), max(name) FROM staff GROUP BY dept
SELECT dept, count(DISTINCT pay), avg(id), sort_array(collect_list(id)) FROM staff GROUP BY dept
SELECT count(DISTINCT dept, pay), count(DISTINCT remote) FROM staff
SELECT count(DISTINCT dept), count(DISTINCT pay), sum(id) FROM nobody
SELECT dept, sum(pay) FILTER (WHERE remote), count(*) FILTER (WHERE pay > 60), sort_array(collect_list(id) FILTER (WHERE NOT remote)) ids FROM staff GROUP BY dept
SELECT count(DISTINCT pay) FILTER (WHERE id > 2), count(DISTINCT dept), max(id) FILTER (WHERE pay < 100) FROM staff
SELECT x, count(*) FROM reals GROUP BY x
SELECT f * 0, count(*) FROM reals GROUP BY f * 0
SELECT l, count(*) FROM edges GROUP BY l
SELECT remote, dept % 20, sum(pay) + 1, round(avg(pay), 2), sum(pay) / count(*) FROM staff GROUP BY remote, dept % 20
SELECT dept d, sum(pay) total FROM staff GROUP BY d HAVING total > 100
SELECT dept, count(*) FROM staff GROUP BY 1 HAVING max(pay) > 100 AND dept IS NOT NULL
SELECT dept, remote, count(*) FROM staff GROUP BY ALL
SELECT sum(pay) FROM staff HAVING count(*) > 100
SELECT dept FROM staff GROUP BY dept ORDER BY sum(pay) DESC, dept
SELECT 1 one, count(*) FROM nobody GROUP BY one
SELECT dept, remote, sum(pay) FROM staff GROUP BY ROLLUP (dept, remote)
SELECT dept, remote, count(*), grouping(dept), grouping_id() id FROM staff GROUP BY CUBE (dept, remote)
SELECT dept, name, max(pay) FROM staff GROUP BY GROUPING SETS ((dept), (name), ())
SELECT DISTINCT dept, pay FROM staff
SELECT DISTINCT x, z * 0 FROM reals
SELECT max(total), count(*) FROM (SELECT dept, sum(pay) total FROM staff GROUP BY dept)
SELECT g, count(*), sum(k), avg(x), min(s), max(s), sum(p), avg(p), stddev(x), corr(k, x) FROM many GROUP BY g
SELECT count(*), sum(n), sum(hash(s, n, t)) FROM (SELECT s, count(*) n, sum(p) t FROM many GROUP BY s)
SELECT count(*), sum(hash(k, g, lo, hi)) FROM (SELECT k, g, min(s) lo, max_by(s, id) hi FROM many GROUP BY k, g)
SELECT count(*), sum(hash(s, sort_array(ids), sort_array(gs), n)) FROM (SELECT s, collect_list(id) ids, collect_set(g) gs, count(*) n FROM many GROUP BY s)
SELECT g, count(DISTINCT k), count(DISTINCT s), sum(DISTINCT p), count(*) FROM many GROUP BY g
SELECT g, size(collect_set(s)), size(collect_list(s)), count(DISTINCT k) FROM many GROUP BY g
SELECT count(*) FROM (SELECT DISTINCT id, s FROM many)
SELECT sum(a), sum(b), avg(b) FROM (SELECT id a, CAST(id AS DECIMAL(18, 0)) * 100000000000000 b FROM many)
SELECT id, stddev(x), var_pop(x), corr(x, z), covar_pop(x, z) FROM reals GROUP BY id
SELECT max_by(id, x), min_by(id, x), max_by(x, NULL), max_by(x, struct(z, id)), try_avg(id) FROM reals WHERE id <> 2
SELECT g, hll_sketch_estimate(hll_sketch_agg(k)), hll_sketch_estimate(hll_sketch_agg(id % 50) FILTER (WHERE k > 50)) FROM many GROUP BY g
SELECT hll_sketch_estimate(hll_union_agg(h)) FROM (SELECT hll_sketch_agg(k) h FROM many GROUP BY g)
