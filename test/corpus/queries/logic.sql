-- Comparisons
SELECT id, a = b, a <> b, a != b, a == b, a < b, a <= b, a > b, a >= b, a <=> b, equal_null(a, NULL) FROM ints
SELECT id, x = z, x < z, x <= z, x > z, x >= z, x <=> z, f = x, f > 1 FROM reals
SELECT id, l = 9007199254740992, l > 9007199254740992, l = 9007199254740992D, l < a, l = '7' FROM ints
SELECT id, l > i, l = 9223372036854775807, l < -9223372036854775807 FROM edges
SELECT id, s = part, s < part, s >= 'h', s > '😀', s < '😀', s <=> NULL, binary(s) < binary(part) FROM words
SELECT id, d < ts, d = '2024-02-29', ts > '2024-03-01', d BETWEEN '2021-01-01' AND DATE'2024-01-01' FROM times
SELECT id, xs = ys, xs < ys, xs <=> xs, ss > array('b'), xs = array(3L, 1L, 2L, 1L) FROM lists
SELECT id, st = named_struct('n', 1, 's', 'one'), st < struct(1, 'z'), st <=> NULL FROM nests
SELECT id, remote = true, remote < true, remote >= false, remote = 'true' FROM staff
SELECT id, a BETWEEN -7 AND b, a NOT BETWEEN 0 AND 10, a IS DISTINCT FROM 7, a IS NOT DISTINCT FROM NULL FROM ints
SELECT id, a IN (7, 0), a IN (7, NULL), a NOT IN (7, NULL), a IN (b, id, -7), l IN (7, 9007199254740993), a IN ('7', 1.5) FROM ints
SELECT id, a IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) p, a IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, NULL) q, l IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 9007199254740993) r FROM ints
SELECT id, s IN ('', 'ｚ'), s IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', '', '😀a😀b') long_list FROM words
SELECT id, x IN (0.5D, double('NaN')), x IN (0D, 1D) FROM reals
SELECT id FROM ints WHERE (a, b) IN ((7, 2), (-7, -3))
SELECT id, greatest(a, b, id), least(a, b), greatest(a, l), least(a, NULL) FROM ints
SELECT id, greatest(x, z), least(x, z, 1), greatest(f, 0F) FROM reals
SELECT id, greatest(s, part), least(s, part, 'b') FROM words
-- Three-valued logic
SELECT p, q, p AND q, p OR q, NOT p, p = q FROM VALUES (true), (false), (NULL) a(p) CROSS JOIN VALUES (true), (false), (NULL) b(q)
SELECT id, remote IS TRUE t, remote IS NOT TRUE nt, remote IS FALSE f, remote IS NOT FALSE nf, remote IS UNKNOWN u FROM staff
SELECT id, a IS NULL, a IS NOT NULL, isnull(b), isnotnull(b), NULL IS NULL FROM ints
SELECT NULL AND false, NULL OR true, NULL AND NULL, NOT NULL, NULL = NULL, NULL <=> NULL
SELECT id FROM ints WHERE a <> 0 AND 14 / a > 1
SELECT id FROM ints WHERE a = 0 OR 14 / a > 1
SELECT id FROM ints WHERE NOT (a > 0 OR b > 2)
SELECT id FROM staff WHERE remote OR pay > 100 AND dept = 50
SELECT id FROM staff WHERE boolean(NULL)
-- Conditions
SELECT id, IF(a > 0, 'up', 'down'), IF(a > 0, a, l), IF(NULL, 1, 2), IF(a = 0, NULL, 14 / a) FROM ints
SELECT id, CASE WHEN a > 0 THEN 'pos' WHEN a < 0 THEN 'neg' END, CASE WHEN b > 1 THEN 1 ELSE 2.5 END FROM ints
SELECT id, CASE a WHEN 7 THEN 'seven' WHEN NULL THEN 'null' ELSE 'other' END FROM ints
SELECT id, CASE WHEN a = 0 THEN 0 WHEN 14 / a > 0 THEN 1 ELSE CASE WHEN b > 0 THEN 2 END END nested FROM ints
SELECT id, coalesce(a, b, 0), coalesce(NULL, l), coalesce(a, '5'), coalesce(id, 1 / (id - id)) FROM ints
SELECT id, nvl(a, -1), ifnull(b, a), nvl2(a, 'has', 'none'), nullif(a, 7), nullifzero(a), zeroifnull(a) FROM ints
SELECT id, isnan(x), isnan(f), nanvl(x, z), nanvl(f, 0F), nanvl(x, NULL) FROM reals
SELECT id, coalesce(s, part), IF(n > 2, upper(s), lower(s)), nullif(s, ''), nvl(part, '?') FROM words
SELECT id, coalesce(xs, ys), IF(id > 2, xs, array(1.5)), coalesce(ss, array()) FROM lists
SELECT id, coalesce(d, ts), IF(n > 0, d, '2000-01-01') FROM times
SELECT id, assert_true(id > 0) ok, IF(id > 0, id, raise_error('no')) checked FROM ints
