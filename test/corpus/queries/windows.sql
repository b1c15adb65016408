SELECT id, row_number() OVER (ORDER BY pay, id) FROM staff
SELECT id, rank() OVER w r, dense_rank() OVER w d, percent_rank() OVER w p, cume_dist() OVER w c FROM staff WINDOW w AS (PARTITION BY dept ORDER BY pay DESC)
SELECT id, rank() OVER (ORDER BY pay NULLS LAST), dense_rank() OVER (PARTITION BY remote ORDER BY name DESC) FROM staff
SELECT id, ntile(2) OVER w a, ntile(4) OVER w b, ntile(20) OVER w c FROM staff WINDOW w AS (ORDER BY id)
SELECT id, lag(pay) OVER w a, lead(pay) OVER w b, lag(name, 2, '?') OVER w c, lead(pay, 0) OVER w d, lag(pay, -1, id) OVER w e FROM staff WINDOW w AS (PARTITION BY dept ORDER BY id)
SELECT id, lag(pay) OVER (ORDER BY id), lead(name, 3) OVER (ORDER BY id) FROM staff
SELECT id, nth_value(name, 2) OVER w a, first_value(pay) OVER w b, last_value(pay) OVER w c, last(pay, true) OVER w d FROM staff WINDOW w AS (PARTITION BY dept ORDER BY id)
SELECT id, sum(pay) OVER (), count(*) OVER (PARTITION BY dept), max(name) OVER (PARTITION BY remote) FROM staff
SELECT id, sum(pay) OVER (ORDER BY pay), avg(pay) OVER (PARTITION BY dept ORDER BY pay DESC) FROM staff
SELECT id, sum(pay) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), min(name) OVER (ORDER BY id DESC ROWS UNBOUNDED PRECEDING) b FROM staff
SELECT id, sum(pay) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), max(pay) OVER (ORDER BY id ROWS 2 PRECEDING) b FROM staff
SELECT id, count(pay) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 4 FOLLOWING) a, sum(pay) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING) b FROM staff
SELECT id, sum(pay) OVER (PARTITION BY dept ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) a, first(name) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) b FROM staff
SELECT id, sum(pay) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) a, sum(pay) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 2 FOLLOWING) b FROM staff
SELECT id, count(*) OVER (ORDER BY pay RANGE BETWEEN 30 PRECEDING AND CURRENT ROW) a, sum(id) OVER (ORDER BY pay DESC RANGE BETWEEN 20 PRECEDING AND 20 FOLLOWING) b FROM staff
SELECT id, sum(id) OVER (ORDER BY pay RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) a, count(*) OVER (ORDER BY pay NULLS LAST RANGE BETWEEN 1 FOLLOWING AND 40 FOLLOWING) b, count(*) OVER (ORDER BY dept, pay RANGE BETWEEN CURRENT ROW AND CURRENT ROW) c FROM staff
SELECT id, count(*) OVER (ORDER BY x RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING) a, rank() OVER (ORDER BY x) b, count(*) OVER (PARTITION BY x) c FROM reals
SELECT id, sum(p) OVER (ORDER BY id) a, avg(w) OVER (ORDER BY id ROWS 1 PRECEDING) b, count(*) OVER (ORDER BY q RANGE BETWEEN 0.5 PRECEDING AND 2 FOLLOWING) c, sum(w) OVER (ORDER BY id) d FROM money
SELECT id, count(*) OVER (ORDER BY d RANGE BETWEEN 61 PRECEDING AND CURRENT ROW) a, lag(ts) OVER (ORDER BY id) b FROM times
SELECT id, collect_list(name) OVER (PARTITION BY dept ORDER BY id) a, sort_array(collect_set(pay) OVER (ORDER BY id)) b, collect_list(id) OVER (ORDER BY id ROWS 1 PRECEDING) c FROM staff
SELECT id, stddev(pay) OVER (ORDER BY id) a, max_by(name, id) OVER (PARTITION BY dept) b, bool_or(remote) OVER (ORDER BY id ROWS 1 PRECEDING) c, count_if(remote) OVER (ORDER BY id) d FROM staff
SELECT id, pay - avg(pay) OVER (PARTITION BY dept) gap, pay / sum(pay) OVER () share FROM staff
SELECT dept, sum(pay) total, rank() OVER (ORDER BY sum(pay) DESC) r, sum(sum(pay)) OVER () overall FROM staff GROUP BY dept
SELECT id, sum(pay * 2) OVER (PARTITION BY dept % 20 ORDER BY -id) s FROM staff
SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY dept ORDER BY pay DESC, id) n FROM staff) WHERE n = 1
SELECT * FROM (SELECT id, rank() OVER (PARTITION BY dept ORDER BY pay) n FROM staff) WHERE n <= 1
SELECT * FROM (SELECT id, dense_rank() OVER (ORDER BY pay DESC) n FROM staff) WHERE n < 4
SELECT * FROM (SELECT id, dept, sum(pay) OVER (PARTITION BY dept) s FROM staff) WHERE id > 1 AND dept = 10
SELECT id, row_number() OVER (ORDER BY id) n, sum(pay) OVER () s FROM nobody
SELECT id, lag(xs) OVER (ORDER BY id) a, max(ss) OVER (ORDER BY id) b FROM lists
SELECT id, row_number() OVER (ORDER BY name DESC, id) n FROM staff ORDER BY n
SELECT sum(hash(id, n, r, t, l)) FROM (SELECT id, row_number() OVER w n, ntile(7) OVER w r, sum(k) OVER w t, lag(s, 3) OVER w l FROM many WINDOW w AS (PARTITION BY g ORDER BY id))
SELECT sum(hash(id, r, t, m)) FROM (SELECT id, rank() OVER w r, sum(p) OVER w t, max(s) OVER w m FROM many WINDOW w AS (ORDER BY k))
SELECT sum(hash(id, a, b)) FROM (SELECT id, min(s) OVER (ORDER BY id ROWS BETWEEN 5 PRECEDING AND 5 FOLLOWING) a, count(*) OVER (PARTITION BY g ORDER BY id RANGE BETWEEN 100 PRECEDING AND 10 FOLLOWING) b FROM many)
SELECT sum(hash(id, a, b)) FROM (SELECT id, sum(k) OVER () a, lead(id, 2100) OVER (ORDER BY id) b FROM many)
SELECT id, collect_list(struct(id, upper(name))) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) near FROM staff
