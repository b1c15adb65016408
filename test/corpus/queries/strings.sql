SELECT id, length(s), len(s), char_length(s), character_length(s), octet_length(s), bit_length(s), length(n) FROM words
SELECT id, upper(s), lower(s), ucase(part), lcase(part), initcap(s) FROM words
SELECT id, substring(s, 2), substring(s, 2, 3), substr(s, n), substr(s, n, 2), substring(s, 0, 2), substring(s, -2, 5), substring(s, 2, -1) FROM words
SELECT id, substring(s FROM 2 FOR 3), substring(binary(s), 2, 3), substr(s, -12, 4), substr(12345, 2, 2) FROM words
SELECT id, left(s, 3), right(s, 3), left(s, n), right(s, n) FROM words
SELECT id, concat(s, part), s || '-' || n, concat(), concat(id), concat(binary(s), X'00') FROM words
SELECT id, concat_ws('-', s, part, n), concat_ws(part, 'a', 'b'), concat_ws(',') FROM words
SELECT id, concat_ws('|', ss, 'z', ss), array_join(ss, '; '), array_join(ss, '', '?'), array_join(xs, '+') FROM lists
SELECT id, trim(s), ltrim(s), rtrim(s), btrim(s), btrim(s, 'hd😀') FROM words
SELECT id, trim(BOTH part FROM s), trim(LEADING 'hé' FROM s), trim(TRAILING 'トス,' FROM s) FROM words
SELECT id, lpad(s, 6), rpad(s, 6), lpad(s, 12, 'ab'), rpad(s, 12, '日本'), lpad(s, n, part), rpad(s, 70, 'xy'), lpad(id, 3, '0') FROM words
SELECT id, repeat(s, 2), repeat(part, n), space(n), reverse(s), reverse(id * 10) FROM words
SELECT id, replace(s, part, '<>'), replace(s, 'l'), replace(s, 'll', 'lll'), translate(s, 'lo😀l', 'Lé'), translate(s, part, '#') FROM words
SELECT id, overlay(s PLACING '__' FROM 2), overlay(s PLACING 'é' FROM 3 FOR 4) FROM words
SELECT id, instr(s, part), locate(part, s), locate(part, s, 3), locate('l', s, 0), position(part IN s), position('o', s, 6) FROM words
SELECT id, contains(s, part), startswith(s, part), endswith(s, part), contains(repeat('-', 300) || s, part), instr(repeat('é', 200) || s, part) FROM words
SELECT id, substring_index(s, part, 1), substring_index(s, part, 2), substring_index(s, part, -1), substring_index(s, ',', -3), substring_index(s, 'l', 0) FROM words
SELECT id, split_part(s, part, 1), split_part(s, part, 2), split_part(s, part, -1), split_part(s, ',', 4), split_part(s, ',', -5), split_part(s, ',', -9) FROM words
SELECT id, ascii(s), chr(n + 64), char(n), chr(233), chr(321), levenshtein(s, 'hello'), levenshtein(s, part) FROM words
SELECT id, hex(s), unhex(hex(s)), unhex(part), unhex('ABC'), base64(s), unbase64(base64(s)), base64(repeat(s, 9)) FROM words
SELECT id, format_number(x, 2), format_number(x, 0), format_number(z, -1) FROM reals
SELECT id, format_number(p, 1), format_number(w, 3), format_number(id * 1000000L, 2) FROM money
SELECT id, format_string('%s has %d', s, n), printf('%5d|%-5d|%05d|%+d|%,d', n, n, n, n, n * 100000), format_string('%2$s %1$s%%', id, part) FROM words
SELECT id, format_string('%.2f|%10.3f|%e|%s|%,.1f', x, x, x, x, x) FROM reals
SELECT format_string('%x %X %o %b %S %.3s|%6s', 255, -1, 8, true, 'up', 'truncate', 'é'), format_string(NULL, 1)
-- LIKE
SELECT id, s LIKE 'h%', s LIKE '%d', s LIKE '%o w%', s LIKE '', s LIKE '%', s NOT LIKE '%l%', s LIKE 'hello world' FROM words
SELECT id, s LIKE 'h_llo%', s LIKE '_', s LIKE '_a_b', s LIKE '%の%ト', s LIKE '%l%l%l%', s LIKE 'line_break_', s LIKE '%_', s LIKE '%%' FROM words
SELECT id, s LIKE '50\\%\\_%', s LIKE '%\\\\now', s LIKE '50!%!_%' ESCAPE '!' escaped, s LIKE concat('%', part, '%'), like(s, part) FROM words
SELECT id, s ILIKE 'mixed%', s ILIKE '%WÖRLD%', ilike(s, '%CASE') FROM words
SELECT id FROM words WHERE s LIKE ANY ('h%', '%,') AND s NOT LIKE ALL ('%world')
-- Regular expressions
SELECT id, s RLIKE '^h.llo', s RLIKE '\\d+', s REGEXP 'break$', regexp_like(s, '(?i)MIXED'), regexp(s, '^.$'), rlike(s, part) FROM words
SELECT id, s RLIKE '\\p{Upper}', s RLIKE '\\Q%_\\E', s RLIKE '[\\w-]+\\,', s RLIKE '\\Ah', s RLIKE '^\\s+\\S+\\s+$', s RLIKE '\\p{L}{8}' FROM words
SELECT id, regexp_extract(s, '(\\w+) (\\w+)'), regexp_extract(s, '(\\w+) (\\w+)', 2), regexp_extract(s, '\\d+', 0), regexp_extract(s, '(x)?(l)', 1) FROM words
SELECT id, regexp_extract_all(s, '([a-z])[a-z]'), regexp_extract_all(s, '\\d', 0), regexp_count(s, 'l'), regexp_substr(s, '[0-9]+') FROM words
SELECT id, regexp_replace(s, '[aeiou]', '*'), regexp_replace(s, '(\\w)(\\w)', '$2$1'), regexp_replace(s, '\\s+', ''), regexp_replace(s, 'l+', '<$0\\$>'), regexp_replace(s, '(?<c>o)', '$' || '{c}$10') named FROM words
SELECT id, split(s, ','), split(s, ' '), split(s, ',', 2), split(s, '[ ,]+'), split(s, 'l', 0) FROM words
SELECT id, split(s, ''), split(s, '', 3), split(s, part), split(s, '\\s'), split(s, '(l)', 2) FROM words
SELECT split('a|b', '\\|'), split('a.b', '.'), split('a|b', '|'), split('aXbX', '(?=X)'), split('1 2', ' ')[1]
-- Edges of the implementation
SELECT upper('ǆ ŉ ﬁ'), lower('İΣ ΟΔΟΣ'), initcap("o'neil mc-donald ÉCOLE\tx"), length(X'E282'), reverse(''), lpad('é', 0), rpad('', 3, ''), ascii('')
SELECT substring('abc', -2147483648, 2147483647), substring('abc', 2147483647, 2147483647), substring('abc', -5), locate('', 'abc', 9), instr('', ''), left('abc', NULL)
SELECT id, s RLIKE '(?s)e.b', s RLIKE '(?m)^break$', s RLIKE '[^\\p{Alpha}\\s]', s RLIKE '\\bw', s RLIKE '[]%]', regexp_replace(s, '$', '!'), regexp_replace(s, '^', '>') FROM words
SELECT format_number(2.5D, 0), format_number(0.125D, 2), format_number(-0.001, 2), format_number(1e15D, 1), format_number(1.005D, 2), format_number(1.1F, 3), format_string('%.0f %.1f %08.2f', 2.5D, 0.25D, -3.14159D)
SELECT unbase64('QQ=='), unhex(''), hex('é'), hex(-1), bin(0), hex(1.9), sha2('a', 256) = sha2(X'61', 256) same, crc32('')
