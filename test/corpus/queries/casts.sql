SELECT id, CAST(a AS STRING), CAST(l AS STRING), CAST(y AS BIGINT), CAST(h AS DOUBLE), CAST(l AS FLOAT), CAST(a AS BOOLEAN) FROM ints
SELECT id, string(i), string(l), double(l), float(i), CAST(l AS DECIMAL(20, 0)), CAST(i AS DECIMAL(12, 2)) FROM edges
SELECT id, TRY_CAST(l AS INT), TRY_CAST(i AS SMALLINT), TRY_CAST(i AS TINYINT), TRY_CAST(l AS DECIMAL(12, 2)) FROM edges
SELECT id, string(x), string(f), float(x), double(f), boolean(x) FROM reals
SELECT string(1e7D), string(9999999.0D), string(0.001D), string(0.0009D), string(1e21D), string(1.7976931348623157E308D), string(4.9E-324D), string(0.1D + 0.2D), string(100D), string(3.4028234E38F), string(1 / 3)
SELECT id, TRY_CAST(x AS INT), TRY_CAST(x AS BIGINT), TRY_CAST(f AS SMALLINT), TRY_CAST(x AS DECIMAL(9, 2)), TRY_CAST(f AS DECIMAL(20, 8)) FROM reals
SELECT id, CAST(x AS DECIMAL(20, 2)) FROM reals
SELECT bigint(9.223372036854775807E18D), bigint(-1.5E18D), int(2147483647.9D), int(-2147483648.9D), tinyint(-128.5), smallint(3.99F), bigint(-0.5D)
SELECT id, string(p), string(w), double(w), float(p), int(p), TRY_CAST(w AS BIGINT), boolean(p) FROM money
SELECT id, CAST(p AS DECIMAL(10, 1)), CAST(q AS DECIMAL(38, 30)), TRY_CAST(w AS DECIMAL(10, 3)), CAST(q AS DECIMAL), TRY_CAST(q AS DECIMAL(4, 2)) FROM money
SELECT id, TRY_CAST(s AS INT), TRY_CAST(s AS BIGINT), TRY_CAST(s AS TINYINT) FROM numerals
SELECT id, TRY_CAST(s AS DOUBLE), TRY_CAST(s AS FLOAT) FROM numerals
SELECT id, TRY_CAST(s AS DECIMAL(10, 2)), TRY_CAST(s AS DECIMAL(38, 18)), TRY_CAST(s AS BOOLEAN) FROM numerals
SELECT id, int(remote), double(remote), string(remote), CAST(remote AS DECIMAL(3, 1)), bigint(remote) FROM staff
SELECT id, binary(s), string(binary(s)), length(binary(s)) FROM words
SELECT id, TRY_CAST(s AS DATE) FROM stamps
SELECT id, TRY_CAST(s AS TIMESTAMP), string(TRY_CAST(s AS TIMESTAMP)) FROM stamps
SELECT id, string(d), string(ts), date(ts), timestamp(d), bigint(ts), double(ts), CAST(ts AS DECIMAL(20, 6)) FROM times
SELECT timestamp(0), timestamp(1700000000L), string(timestamp(1.5D)), string(timestamp(-0.25)), string(date('0001-01-01')), string(date('+12345-06-07'))
SELECT id, string(xs), string(ss), CAST(xs AS ARRAY<STRING>), CAST(xs AS ARRAY<DOUBLE>), TRY_CAST(ss AS ARRAY<INT>) FROM lists
SELECT id, string(st), string(m), string(sts) FROM nests
SELECT id, CAST(st AS STRUCT<a: BIGINT, b: STRING>), CAST(m AS MAP<STRING, STRING>) FROM nests
SELECT CAST(NULL AS INT), CAST(NULL AS ARRAY<STRING>), CAST(1 AS INT), CAST('1' AS DOUBLE), '5'::INT, CAST(1 + 1 AS STRING), CAST(NULL AS TIMESTAMP)
SELECT 1, 1L, 1.0, 1D, 1F, 1Y, 1S, 'a', true, NULL, X'0AFF', DATE'2020-01-02', -2147483648, 2147483648
SELECT string(0.00000001), string(CAST(0 AS DECIMAL(20, 10))), string(-0.5), string(1.0E-5F), string(0.3F), string(123456.789F), CAST(0.1F AS DECIMAL(20, 10)), CAST(1e-20D AS DECIMAL(38, 30)), CAST('1e-50' AS DECIMAL(5, 2))
SELECT string(timestamp('2024-11-03 01:30:00') + INTERVAL 1 HOUR) a, string(timestamp('1800-01-01')) b, bigint(timestamp('1969-12-31 15:59:59.5')) c, string(timestamp('9999-12-31 23:59:59.999999')) d, string(date('2024-02-29Tjunk')) e
