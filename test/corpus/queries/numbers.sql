-- Arithmetic
SELECT id, a + b, a - b, a * b FROM ints
SELECT id, a / b, a div b, a % b, pmod(a, b), mod(a, b) FROM ints
SELECT id, l + a, l - a, l * 3, l / 2, l div 7, l % 7, pmod(l, 7), pmod(l, -7), l % -1000000007 FROM ints
SELECT id, y + 1Y, y - 1Y, h * 2S, y % 3Y, h div 7S, y + h, y + a, y / 3Y FROM ints
SELECT id, -a, +a, abs(a), abs(l), negative(l) AS minus, positive(y), - -h FROM ints
SELECT id, try_add(i, 1), try_subtract(i, 1), try_multiply(i, i), try_divide(i, i), try_mod(7, i) FROM edges
SELECT id, try_add(l, 1), try_subtract(l, 2), try_multiply(l, 2), try_multiply(l, l), try_add(l, l) FROM edges
SELECT id, l % 10, l div 10, pmod(l, 4294967297), l % 9007199254740993, l / 3, i div -1, i % -1 FROM edges
SELECT id, x + z, x - z, x * z, -x, abs(x) FROM reals
SELECT id, x / z, x % z, pmod(x, z) FROM reals WHERE z <> 0
SELECT id, f + f, f * 3, f * 0.1F, f / 3F, f % 2F, f + 1L, -f FROM reals
SELECT id, try_divide(z, x), try_mod(z, x), try_add(x, z) FROM reals
SELECT id, double(a * 0), double(a % 7), double(l * 0), double(-(l * 0)), double(a div 100000) FROM ints
SELECT 1 + NULL, NULL * 2.5, NULL / 0, NULL + NULL, -NULL, 5 % NULL
SELECT '3' + 4, '3.5' * 2.0, 10 / '4', -'2', abs('-3'), '7' % 4
SELECT id, a + 1 / (id - 6) FROM ints
SELECT id, (a + b) * (a + b), a + b, IF(a + b > 3, a + b, -(a + b)) FROM ints
-- Decimals
SELECT id, p + q, p - q, p * q, p / q, p % q, pmod(p, q), p div q FROM money
SELECT id, p + 1, p * 100, p / 3, 1 - p, p * id, p + 1L, p / id, p + 0.5D FROM money
SELECT id, w + p, w - w, w * q, w / q, w % 7, -w, abs(w) FROM money
SELECT id, w * 1.5, w / 3, w + 0.00000000001 tiny, w * 0.000001 FROM money
SELECT id, try_multiply(w, w), try_divide(p, p), try_add(w, 99999999999999999999999999999999999999), try_mod(q, p) FROM money
SELECT 0.1 + 0.2, 1 / 3.0, 2.0 / 3, 1.10 * 1.10, 10.5 % 3, 1e2, 100BD, 0.5 - 1, .25, 12345678901234567890 + 1
SELECT 99999999999999999999999999999999999999 - 1, 0.99999999999999999999999999999999999999 * 0.5, 1 / 7.000000000000000000
SELECT id, p > q, p = 19.99, p < 20, w >= p, p IN (19.99, 0), q = 1, w = 2.5D, p <=> NULL FROM money
SELECT id, coalesce(p, q), coalesce(w, 0), IF(id > 3, p, id), greatest(p, q, w), least(p, 1) FROM money
SELECT id, a * 0.5, l + 0.25, a / 2.0, y * 1.5, a > 6.5 above, l = 7.0 FROM ints
-- Rounding
SELECT id, round(x), round(x, 2), round(x, -3), round(x, 20), bround(x), bround(x, 2) FROM reals
SELECT id, round(f), round(f, 2), bround(f, 1), round(f, -2) FROM reals
SELECT round(1.005D, 2), round(0.285D, 2), round(-0.4D), round(2.5D), bround(2.5D), bround(3.5D), bround(0.125D, 2), round(1e300D, 2), round(123456789012345.678D, 1), round(4.35D, 1), round(0.49999999999999994D)
SELECT id, round(a, -1), round(a, -2), bround(a, -2), round(l, -3), round(a, 2), round(y, -1), round(a, NULL) FROM ints
SELECT id, round(p), round(p, 1), round(p, -1), round(p, 5), bround(p), bround(q, 2), round(w, 3), round(w, -20) FROM money
SELECT id, floor(x), ceil(x), ceiling(f), rint(x) FROM reals
SELECT id, floor(p), ceil(p), floor(w), ceil(w), floor(p, 1), ceil(q, 2), ceil(p, -1) FROM money
SELECT id, floor(a), ceil(l), floor(a, -1), ceil(l, -2), floor('2.5'), ceil(2.55D, 1) FROM ints
-- Math
SELECT id, sqrt(x), cbrt(x), exp(z), expm1(z) FROM reals
SELECT id, ln(x), log(x), log2(x), log10(x), log1p(x), log(z, 8) FROM reals
SELECT id, pow(x, z), power(z, 2), hypot(x, z), atan2(x, z) FROM reals
SELECT id, sin(x), cos(x), tan(x), asin(x), acos(x), atan(x) FROM reals
SELECT id, sinh(z), cosh(z), tanh(x), degrees(x), radians(x), sign(x), signum(z) FROM reals
SELECT id, factorial(a), factorial(id + 13), sqrt(a), pow(a, 2), sign(l) FROM ints
SELECT pi(), e(), sqrt('16'), pow(2, 0.5), exp(NULL), sqrt(2.25)
-- Bits
SELECT id, a & b, a | b, a ^ b, ~a, y & 6Y, y | h FROM ints
SELECT id, l & 4294967297, l | i, l ^ -1, ~l, bit_count(l), bit_count(i) FROM edges
SELECT id, shiftleft(i, 1), shiftright(i, 33), shiftrightunsigned(i, 4), shiftrightunsigned(i, 0) FROM edges
SELECT id, shiftleft(l, 10), shiftright(l, 60), shiftrightunsigned(l, 1), shiftleft(l, -1), shiftrightunsigned(l, 64) FROM edges
SELECT id, a << 2, l >> 3, a >>> 28 FROM ints
SELECT id, hex(l), bin(l), hex(i), bin(i) FROM edges
-- Hashes
SELECT id, hash(a), hash(l), hash(y), hash(h), hash(a, l, y), hash(a > 0) FROM ints
SELECT id, hash(i), hash(l), xxhash64(i), xxhash64(l), xxhash64(i, l), pmod(xxhash64(l), 16) FROM edges
SELECT id, hash(x), hash(f), xxhash64(x), xxhash64(f) FROM reals
SELECT id, hash(s), xxhash64(s), hash(s, part), xxhash64(repeat(s, 7), n), hash(binary(s)) FROM words
SELECT id, hash(p), hash(w), xxhash64(p), xxhash64(w) FROM money
SELECT id, hash(d), hash(ts), xxhash64(d, ts) FROM times
SELECT id, hash(xs), hash(ss), xxhash64(xs, ss) FROM lists
SELECT id, hash(st), hash(sts), xxhash64(st, sts) FROM nests
SELECT hash(NULL), xxhash64(NULL), hash('Spark', array(123), 2)
SELECT id, md5(s), sha1(s), sha(s), crc32(s) FROM words
SELECT id, sha2(s, 256), sha2(s, 0), sha2(s, 224), sha2(s, 384), sha2(s, 512) FROM words WHERE id < 6
-- Edges of the implementation
SELECT pmod(-7, -3), pmod(-2147483648, 2147483647), pmod(-7.5, -2), pmod(-7.5D, -2D), -9223372036854775808L % -1, pmod(-9007199254740991L, 10)
SELECT round(99.5), round(-999.99, 1), round(0.5, -1), bround(25, -1), bround(35L, -1), round(1.5E-300D, 300), round(5e15D, -16), round(127Y, 0)
SELECT 1 / 3.00000000000000000000000000000000000, 123456789012345678.123 / 0.000007, 0.000000000000000001 * 0.000000000000000001 * 0.001, -2.5 div 1, 7 % 2.5
SELECT id, l + 0.5D, l * 1F, l - 9007199254740992, l * -1, l + l, abs(l) div 3, l div -9007199254740992 FROM ints
SELECT pow(1, double('NaN')), pow(-8, 1 / 3), log(1, 2), ln(double('NaN')), sign(-0.0D), atan2(-0.0D, -1), rint(-0.5D), hypot(3, 4)
