/** Conditions, hashes and facts about the task. */
import type { Column } from "../column.js";
import { type Constant, fixed, type Input, type Inputs, variadic } from "./define.js";

/** `NOT` */
export const not: (condition: Input) => Column = fixed("not");
/** `AND` */
export const and: (a: Input, b: Input) => Column = fixed("and");
/** `OR` */
export const or: (a: Input, b: Input) => Column = fixed("or");
/** Whether the value is null. */
export const isnull: (x: Input) => Column = fixed("isnull");
/** Whether the value is not null. */
export const isnotnull: (x: Input) => Column = fixed("isnotnull");
/** Whether the value is NaN. */
export const isnan: (x: Input) => Column = fixed("isnan");
/** Equality in which null equals null. */
export const equal_null: (a: Input, b: Input) => Column = fixed("equal_null");
/** The first value that is not null. */
export const coalesce: (...values: Inputs) => Column = variadic("coalesce");
/** `x`, or the fallback if it is null. */
export const nvl: (x: Input, fallback: Input) => Column = fixed("nvl");
/** The same as `nvl`. */
export const ifnull: typeof nvl = fixed("ifnull");
/** One value if `x` is not null, and another if it is. */
export const nvl2: (x: Input, present: Input, absent: Input) => Column = fixed("nvl2");
/** `x`, or null if it equals `y`. */
export const nullif: (x: Input, y: Input) => Column = fixed("nullif");
/** `x`, or null if it is zero. */
export const nullifzero: (x: Input) => Column = fixed("nullifzero");
/** `x`, or zero if it is null. */
export const zeroifnull: (x: Input) => Column = fixed("zeroifnull");
/** `x`, or the fallback if it is NaN. */
export const nanvl: (x: Input, fallback: Input) => Column = fixed("nanvl");
/** The greatest value that is not null. */
export const greatest: (...values: Inputs) => Column = variadic("greatest");
/** The least value that is not null. */
export const least: (...values: Inputs) => Column = variadic("least");
/** Null, or an error unless the condition is true. */
export const assert_true: (condition: Input, message?: Constant) => Column = fixed("assert_true", 1);
/** Fails the query. */
export const raise_error: (message: Constant) => Column = fixed("raise_error", 0);
/** Murmur3, as Spark uses it to choose a row's partition. */
export const hash: (...values: Inputs) => Column = variadic("hash");
/** A 64-bit hash. */
export const xxhash64: (...values: Inputs) => Column = variadic("xxhash64");
/** The MD5 digest, in hexadecimal. */
export const md5: (x: Input) => Column = fixed("md5");
/** The SHA-1 digest, in hexadecimal. */
export const sha1: (x: Input) => Column = fixed("sha1");
/** The same as `sha1`. */
export const sha: typeof sha1 = fixed("sha");
/** The SHA-2 digest, in hexadecimal. */
export const sha2: (x: Input, bits: Input) => Column = fixed("sha2");
/** The CRC-32 checksum. */
export const crc32: (x: Input) => Column = fixed("crc32");
/** The number of the partition that the row is in. */
export const spark_partition_id: () => Column = fixed("spark_partition_id");
/** A unique long: the partition's number times 2^33, plus the row's position. */
export const monotonically_increasing_id: () => Column = fixed("monotonically_increasing_id");
