/** Written by `npm run generate` from the function table. Change a function's entry there, and run it again. */
import type { Column } from "../column.js";
import { type Constant, fixed, type Input, type Inputs, type Lambda, variadic } from "./define.js";

/** The inverse hyperbolic functions. */
export const asinh: (x: Input) => Column = fixed("asinh");
/** The inverse hyperbolic functions. */
export const acosh: (x: Input) => Column = fixed("acosh");
/** The inverse hyperbolic functions. */
export const atanh: (x: Input) => Column = fixed("atanh");
/** One over the tangent, the cosine and the sine. */
export const cot: (x: Input) => Column = fixed("cot");
/** One over the tangent, the cosine and the sine. */
export const sec: (x: Input) => Column = fixed("sec");
/** One over the tangent, the cosine and the sine. */
export const csc: (x: Input) => Column = fixed("csc");
/** Which of that many equal buckets from `min` to `max` holds `x`, from 1. Below them is 0, and above them one more. */
export const width_bucket: (x: Input, min: Input, max: Input, buckets: Input) => Column = fixed("width_bucket");
/** One bit, counted from 0 at the right. */
export const bit_get: (x: Input, position: Input) => Column = fixed("bit_get");
/** One bit, counted from 0 at the right. */
export const getbit: (x: Input, position: Input) => Column = fixed("getbit");
/** The string's bytes in US-ASCII, ISO-8859-1, UTF-8, UTF-16BE, UTF-16LE, UTF-16, UTF-32. */
export const encode: (str: Input, charset: Constant) => Column = fixed("encode", 1);
/** Undoes `encode`. With more arguments, it compares `x` with the first of each pair and gives the second. */
export const decode: (x: Input, charset: Constant, ...more: Inputs) => Column = variadic("decode", 1);
/** The bytes that the string spells in `hex`, `base64` or `utf-8`. */
export const to_binary: (str: Input, format?: Input) => Column = fixed("to_binary");
/** The bytes that the string spells in `hex`, `base64` or `utf-8`. */
export const try_to_binary: (str: Input, format?: Input) => Column = fixed("try_to_binary");
/** Whether the string's bytes are valid UTF-8. */
export const is_valid_utf8: (str: Input) => Column = fixed("is_valid_utf8");
/** The string with U+FFFD for each invalid sequence. */
export const make_valid_utf8: (str: Input) => Column = fixed("make_valid_utf8");
/** The string, which must be valid UTF-8. */
export const validate_utf8: (str: Input) => Column = fixed("validate_utf8");
/** The string, which must be valid UTF-8. */
export const try_validate_utf8: (str: Input) => Column = fixed("try_validate_utf8");
/** Capitals become `X`, small letters `x` and digits `n`, or the given characters. NULL keeps a kind as it is. */
export const mask: (str: Input, upperChar?: Input, lowerChar?: Input, digitChar?: Input, otherChar?: Input) => Column =
  fixed("mask");
/** The four characters that stand for an English name's sound. */
export const soundex: (str: Input) => Column = fixed("soundex");
/** Whether the digits pass the check that card numbers have. */
export const luhn_check: (digits: Input) => Column = fixed("luhn_check");
/** The number in another base, from 2 to 36. */
export const conv: (digits: Input, fromBase: Input, toBase: Input) => Column = fixed("conv");
/** The string in single quotes, with a backslash before each of its own. */
export const quote: (str: Input) => Column = fixed("quote");
/** The place of the string in a list with commas, from 1. 0 if it is not there. */
export const find_in_set: (str: Input, list: Input) => Column = fixed("find_in_set");
/** The `n`th of the strings, from 1. */
export const elt: (n: Input, first: Input, ...more: Inputs) => Column = variadic("elt");
/** A decimal, read by a format of `0`, `9`, `,`, `.`, `$`, `S`, `MI` and `PR`. */
export const to_number: (str: Input, format: Input) => Column = fixed("to_number");
/** A decimal, read by a format of `0`, `9`, `,`, `.`, `$`, `S`, `MI` and `PR`. */
export const try_to_number: (str: Input, format: Input) => Column = fixed("try_to_number");
/** A number as `to_number` reads it, a date or timestamp by a pattern, or binary as `base64`, `hex` or `utf-8`. */
export const to_char: (x: Input, format: Input) => Column = fixed("to_char");
/** A number as `to_number` reads it, a date or timestamp by a pattern, or binary as `base64`, `hex` or `utf-8`. */
export const to_varchar: (x: Input, format: Input) => Column = fixed("to_varchar");
/** Where the first match starts, from 1. 0 if there is none. */
export const regexp_instr: (str: Input, pattern: Input, group?: Input) => Column = fixed("regexp_instr");
/** A map from text such as `a:1,b:2`. The patterns part the pairs, and each key from its value. */
export const str_to_map: (str: Input, pairPattern?: Input, keyPattern?: Input) => Column = fixed("str_to_map");
/** The same as `date_add`. */
export const dateadd: (date: Input, days: Input) => Column = fixed("dateadd");
/** The same as `date_part`. */
export const datepart: (field: Constant, source: Input) => Column = fixed("datepart", 0);
/** The same as `current_date`. */
export const curdate: () => Column = fixed("curdate");
/** What the session's clock showed when the query began, as a timestamp without a zone. */
export const localtimestamp: () => Column = fixed("localtimestamp");
/** The same as `to_timestamp`. */
export const to_timestamp_ltz: (value: Input, pattern?: Constant) => Column = fixed("to_timestamp_ltz", 1);
/** Reads a timestamp without a zone. */
export const to_timestamp_ntz: (value: Input, pattern?: Constant) => Column = fixed("to_timestamp_ntz", 1);
/** A timestamp from a date or six fields, in `zone` or else the session's. */
export const make_timestamp: (
  year: Input,
  month?: Input,
  day?: Input,
  hour?: Input,
  minute?: Input,
  second?: Input,
  zone?: Constant,
) => Column = fixed("make_timestamp", 6);
/** The same as `make_timestamp`. */
export const make_timestamp_ltz: (
  year: Input,
  month?: Input,
  day?: Input,
  hour?: Input,
  minute?: Input,
  second?: Input,
  zone?: Constant,
) => Column = fixed("make_timestamp_ltz", 6);
/** A timestamp without a zone, from a date or six fields. */
export const make_timestamp_ntz: (
  year: Input,
  month?: Input,
  day?: Input,
  hour?: Input,
  minute?: Input,
  second?: Input,
) => Column = fixed("make_timestamp_ntz");
/** `make_timestamp`, with null for fields that make no time. */
export const try_make_timestamp: (
  year: Input,
  month?: Input,
  day?: Input,
  hour?: Input,
  minute?: Input,
  second?: Input,
  zone?: Constant,
) => Column = fixed("try_make_timestamp", 6);
/** `make_timestamp`, with null for fields that make no time. */
export const try_make_timestamp_ltz: (
  year: Input,
  month?: Input,
  day?: Input,
  hour?: Input,
  minute?: Input,
  second?: Input,
  zone?: Constant,
) => Column = fixed("try_make_timestamp_ltz", 6);
/** `make_timestamp_ntz`, with null for fields that make no time. */
export const try_make_timestamp_ntz: (
  year: Input,
  month?: Input,
  day?: Input,
  hour?: Input,
  minute?: Input,
  second?: Input,
) => Column = fixed("try_make_timestamp_ntz");
/** An interval of years and months. */
export const make_ym_interval: (years?: Input, months?: Input) => Column = fixed("make_ym_interval");
/** An interval of days and times. */
export const make_dt_interval: (days?: Input, hours?: Input, mins?: Input, secs?: Input) => Column =
  fixed("make_dt_interval");
/** A calendar interval, which can mix months, days and times but has no order. */
export const make_interval: (
  years?: Input,
  months?: Input,
  weeks?: Input,
  days?: Input,
  hours?: Input,
  mins?: Input,
  secs?: Input,
) => Column = fixed("make_interval");
/** `make_interval`, with null on overflow. */
export const try_make_interval: (
  years?: Input,
  months?: Input,
  weeks?: Input,
  days?: Input,
  hours?: Input,
  mins?: Input,
  secs?: Input,
) => Column = fixed("try_make_interval");
/** A struct of the `start` and `end` of each window that holds the time. Windows begin `startTime` after each multiple of the slide since 1970 in UTC. A row is repeated for each of its windows, and dropped if its time is null. */
export const window: (time: Input, windowDuration: Constant, slideDuration?: Constant, startTime?: Constant) => Column =
  fixed("window", 1, 2, 3);
/** The last microsecond of a window. */
export const window_time: (window: Input) => Column = fixed("window_time");
/** The array with the value at that place, from 1 or back from -1. NULLs fill any gap. */
export const array_insert: (array: Input, index: Input, value: Constant) => Column = fixed("array_insert", 2);
/** What `x -> ...` or `(x, index) -> ...` makes of each element. */
export const transform: (array: Input, change: Lambda) => Column = fixed("transform");
/** The elements for which `x -> ...` or `(x, index) -> ...` is true. */
export const filter: (array: Input, test: Lambda) => Column = fixed("filter");
/** Whether the test is true for some element. NULL if only a NULL answer could decide. */
export const exists: (array: Input, test: Lambda) => Column = fixed("exists");
/** Whether the test is true for every element. NULL if only a NULL answer could decide. */
export const forall: (array: Input, test: Lambda) => Column = fixed("forall");
/** Folds the elements into `start` with `(total, x) -> ...`, which must keep its type, and then applies `finish`. */
export const aggregate: (array: Input, start: Input, merge: Lambda, finish?: Lambda) => Column = fixed("aggregate");
/** Folds the elements into `start` with `(total, x) -> ...`, which must keep its type, and then applies `finish`. */
export const reduce: (array: Input, start: Input, merge: Lambda, finish?: Lambda) => Column = fixed("reduce");
/** What `(x, y) -> ...` makes of the elements at each position. The shorter array is padded with NULLs. */
export const zip_with: (left: Input, right: Input, merge: Lambda) => Column = fixed("zip_with");
/** Sorts, with NULLs last. A comparator `(a, b) -> ...` gives a negative `int` to put `a` first. */
export const array_sort: (array: Input, comparator?: Lambda) => Column = fixed("array_sort");
/** The entries for which `(key, value) -> ...` is true. */
export const map_filter: (map: Input, test: Lambda) => Column = fixed("map_filter");
/** The map with the keys that `(key, value) -> ...` gives. A NULL or repeated key fails. */
export const transform_keys: (map: Input, change: Lambda) => Column = fixed("transform_keys");
/** The map with the values that `(key, value) -> ...` gives. */
export const transform_values: (map: Input, change: Lambda) => Column = fixed("transform_values");
/** For each key of either map, what `(key, x, y) -> ...` makes of its two values. A missing one is NULL. */
export const map_zip_with: (left: Input, right: Input, merge: Lambda) => Column = fixed("map_zip_with");
/** Parses JSON into a struct, an array or a map. What cannot be read is NULL, unless the option `mode` is `FAILFAST`. */
export const from_json: (json: Input, schema: Constant, options?: Input) => Column = fixed("from_json", 1);
/** A struct, an array or a map as JSON. */
export const to_json: (x: Input, options?: Input) => Column = fixed("to_json");
/** The schema of a constant JSON document, as `from_json` takes it. */
export const schema_of_json: (json: Constant, options?: Input) => Column = fixed("schema_of_json", 0);
/** The part at a path such as `$.a[0].b` or `$.a[*]`, as text. */
export const get_json_object: (json: Input, path: Constant) => Column = fixed("get_json_object", 1);
/** The length of the outermost array. */
export const json_array_length: (json: Input) => Column = fixed("json_array_length");
/** The keys of the outermost object. */
export const json_object_keys: (json: Input) => Column = fixed("json_object_keys");
/** Parses one CSV record into a struct. A field that cannot be read is NULL, unless the option `mode` is `FAILFAST`. */
export const from_csv: (csv: Input, schema: Constant, options?: Input) => Column = fixed("from_csv", 1);
/** A struct as one CSV record. */
export const to_csv: (struct: Input, options?: Input) => Column = fixed("to_csv");
/** The schema of a constant CSV record, as `from_csv` takes it. */
export const schema_of_csv: (csv: Constant, options?: Input) => Column = fixed("schema_of_csv", 0);
/** The `HOST`, `PATH`, `QUERY`, `REF`, `PROTOCOL`, `FILE`, `AUTHORITY` or `USERINFO`, or one key's value in the query. */
export const parse_url: (url: Input, part: Input, key?: Input) => Column = fixed("parse_url");
/** The `HOST`, `PATH`, `QUERY`, `REF`, `PROTOCOL`, `FILE`, `AUTHORITY` or `USERINFO`, or one key's value in the query. */
export const try_parse_url: (url: Input, part: Input, key?: Input) => Column = fixed("try_parse_url");
/** The string as a web form sends it. */
export const url_encode: (str: Input) => Column = fixed("url_encode");
/** Undoes `url_encode`. */
export const url_decode: (str: Input) => Column = fixed("url_decode");
/** Undoes `url_encode`. */
export const try_url_decode: (str: Input) => Column = fixed("try_url_decode");
/** A random number from `min` to `max`, whole if both are. */
export const uniform: (min: Input, max: Input, seed?: Input) => Column = fixed("uniform");
/** Random letters and digits. */
export const randstr: (length: Input, seed?: Input) => Column = fixed("randstr");
/** A random UUID, as 36 characters. */
export const uuid: (seed?: Input) => Column = fixed("uuid");
/** The elements in a random order. */
export const shuffle: (array: Input, seed?: Input) => Column = fixed("shuffle");
/** The file that the row comes from, and the start and length of the piece that is being read. */
export const input_file_name: () => Column = fixed("input_file_name");
/** The file that the row comes from, and the start and length of the piece that is being read. */
export const input_file_block_start: () => Column = fixed("input_file_block_start");
/** The file that the row comes from, and the start and length of the piece that is being read. */
export const input_file_block_length: () => Column = fixed("input_file_block_length");
/** Always `spark_catalog`. */
export const current_catalog: () => Column = fixed("current_catalog");
/** The current database. */
export const current_database: () => Column = fixed("current_database");
/** The current database. */
export const current_schema: () => Column = fixed("current_schema");
/** The name of the user who runs the program. */
export const current_user: () => Column = fixed("current_user");
/** The name of the user who runs the program. */
export const session_user: () => Column = fixed("session_user");
/** The name of the user who runs the program. */
export const user: () => Column = fixed("user");
/** The version of Spark that Spillway follows. */
export const version: () => Column = fixed("version");
/** The bitwise AND, OR or XOR of the values. */
export const bit_and: (x: Input) => Column = fixed("bit_and");
/** The bitwise AND, OR or XOR of the values. */
export const bit_or: (x: Input) => Column = fixed("bit_or");
/** The bitwise AND, OR or XOR of the values. */
export const bit_xor: (x: Input) => Column = fixed("bit_xor");
/** The product, as a double. On Spark, only DataFrames have it. */
export const product: (x: Input) => Column = fixed("product");
/** The population's skewness. */
export const skewness: (x: Input) => Column = fixed("skewness");
/** The population's excess kurtosis. */
export const kurtosis: (x: Input) => Column = fixed("kurtosis");
/** The rows that have both. */
export const regr_count: (y: Input, x: Input) => Column = fixed("regr_count");
/** The mean of `x`, or of `y`, over the rows that have both. */
export const regr_avgx: (y: Input, x: Input) => Column = fixed("regr_avgx");
/** The mean of `x`, or of `y`, over the rows that have both. */
export const regr_avgy: (y: Input, x: Input) => Column = fixed("regr_avgy");
/** Over the rows that have both: the sum of the squared deviations of `x` or `y`, or of their products. */
export const regr_sxx: (y: Input, x: Input) => Column = fixed("regr_sxx");
/** Over the rows that have both: the sum of the squared deviations of `x` or `y`, or of their products. */
export const regr_syy: (y: Input, x: Input) => Column = fixed("regr_syy");
/** Over the rows that have both: the sum of the squared deviations of `x` or `y`, or of their products. */
export const regr_sxy: (y: Input, x: Input) => Column = fixed("regr_sxy");
/** The least-squares line of `y` on `x`. */
export const regr_slope: (y: Input, x: Input) => Column = fixed("regr_slope");
/** The least-squares line of `y` on `x`. */
export const regr_intercept: (y: Input, x: Input) => Column = fixed("regr_intercept");
/** The share of the variance that the least-squares line explains. */
export const regr_r2: (y: Input, x: Input) => Column = fixed("regr_r2");
/** The values joined into one string, without NULLs. `WITHIN GROUP (ORDER BY …)` sorts them first. The buffer grows with the group and cannot spill. */
export const listagg: (x: Input, delimiter?: Constant) => Column = fixed("listagg", 1);
/** The values joined into one string, without NULLs. `WITHIN GROUP (ORDER BY …)` sorts them first. The buffer grows with the group and cannot spill. */
export const string_agg: (x: Input, delimiter?: Constant) => Column = fixed("string_agg", 1);
/** The exact percentile, interpolated, for a fraction from 0 to 1 or an array of them. A row counts `frequency` times. It keeps a count for each distinct value, and cannot spill. */
export const percentile: (x: Input, fraction: Input, frequency?: Input) => Column = fixed("percentile");
/** `percentile(x, 0.5)`. */
export const median: (x: Input) => Column = fixed("median");
/** The commonest value. Of several, `deterministic` picks the least, and `mode() WITHIN GROUP (ORDER BY x)` the first. It keeps a count for each distinct value, and cannot spill. */
export const mode: (x?: Input, deterministic?: Input) => Column = fixed("mode");
/** A value whose rank is off the fraction's by at most 1/`accuracy` of the rows (default 10,000). The buffer's size follows `accuracy`, not the group's. */
export const percentile_approx: (x: Input, fraction: Input, accuracy?: Input) => Column = fixed("percentile_approx");
/** A value whose rank is off the fraction's by at most 1/`accuracy` of the rows (default 10,000). The buffer's size follows `accuracy`, not the group's. */
export const approx_percentile: (x: Input, fraction: Input, accuracy?: Input) => Column = fixed("approx_percentile");
/** An estimate of `count(DISTINCT x)`, with a relative standard deviation of `rsd` (default 0.05; from 0.0022 to 0.39). Every group takes the same room: 416 bytes, and four times that for half the `rsd`. */
export const approx_count_distinct: (x: Input, rsd?: Input) => Column = fixed("approx_count_distinct");
/** A sketch of the distinct values of an int, a long, a string or a binary, in Spark's bytes. It grows to 2^`lgConfigK` bytes (default 12; from 4 to 21). */
export const hll_sketch_agg: (x: Input, lgConfigK?: Input) => Column = fixed("hll_sketch_agg");
/** One sketch of all that the group's sketches have seen. */
export const hll_union_agg: (sketch: Input, allowDifferentLgConfigK?: Input) => Column = fixed("hll_union_agg");
/** One sketch of all that the two have seen. */
export const hll_union: (first: Input, second: Input, allowDifferentLgConfigK?: Input) => Column = fixed("hll_union");
/** The number of distinct values that a sketch has seen, by its estimate. */
export const hll_sketch_estimate: (sketch: Input) => Column = fixed("hll_sketch_estimate");
/** A row for each element or entry. */
export const explode: (collection: Input) => Column = fixed("explode");
/** A row for each element or entry, with its position from 0. */
export const posexplode: (collection: Input) => Column = fixed("posexplode");
/** A row for each struct of an array, with a column for each field. */
export const inline: (input: Input) => Column = fixed("inline");
/** Like the plain generator, with one row of NULLs for an empty or NULL collection. */
export const explode_outer: (collection: Input) => Column = fixed("explode_outer");
/** Like the plain generator, with one row of NULLs for an empty or NULL collection. */
export const posexplode_outer: (collection: Input) => Column = fixed("posexplode_outer");
/** Like the plain generator, with one row of NULLs for an empty or NULL collection. */
export const inline_outer: (input: Input) => Column = fixed("inline_outer");
/** Deals the values into that many rows. */
export const stack: (rows: Input, value: Input, ...more: Inputs) => Column = variadic("stack");
/** One row, with a column of text for each named member of a JSON object. */
export const json_tuple: (json: Input, name: Constant, ...more: Inputs) => Column = variadic("json_tuple", 1, 2);
