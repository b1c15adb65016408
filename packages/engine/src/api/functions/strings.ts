/** Functions of strings and binary values. Positions count characters from 1. */
import type { Column } from "../column.js";
import { type Constant, fixed, type Input, type Inputs, variadic } from "./define.js";

/** Joins strings or arrays. Null if any part is null. */
export const concat: (...parts: Inputs) => Column = variadic("concat");
/** Joins strings with a separator, and skips nulls. */
export const concat_ws: (separator: Constant, ...parts: Inputs) => Column = variadic("concat_ws", 0);
/** The number of characters. */
export const length: (text: Input) => Column = fixed("length");
/** The same as `length`. */
export const len: typeof length = fixed("len");
/** The same as `length`. */
export const char_length: typeof length = fixed("char_length");
/** The same as `length`. */
export const character_length: typeof length = fixed("character_length");
/** The number of UTF-8 bytes. */
export const octet_length: (text: Input) => Column = fixed("octet_length");
/** The number of bits. */
export const bit_length: (text: Input) => Column = fixed("bit_length");
/** In upper case. */
export const upper: (text: Input) => Column = fixed("upper");
/** The same as `upper`. */
export const ucase: typeof upper = fixed("ucase");
/** In lower case. */
export const lower: (text: Input) => Column = fixed("lower");
/** The same as `lower`. */
export const lcase: typeof lower = fixed("lcase");
/** With each word capitalized. */
export const initcap: (text: Input) => Column = fixed("initcap");
/** A part of the text. A negative position counts from the end. */
export const substring: (text: Input, position: Input, length?: Input) => Column = fixed("substring");
/** The same as `substring`. */
export const substr: typeof substring = fixed("substr");
/** What comes before that many separators, or after, if negative. */
export const substring_index: (text: Input, separator: Constant, count: Input) => Column = fixed("substring_index", 1);
/** The first characters. */
export const left: (text: Input, length: Input) => Column = fixed("left");
/** The last characters. */
export const right: (text: Input, length: Input) => Column = fixed("right");
/** Pads on the left, or cuts, to that length. */
export const lpad: (text: Input, length: Input, padding?: Constant) => Column = fixed("lpad", 2);
/** Pads on the right, or cuts, to that length. */
export const rpad: (text: Input, length: Input, padding?: Constant) => Column = fixed("rpad", 2);
/** Without spaces, or these characters, at either end. */
export const btrim: (text: Input, characters?: Input) => Column = fixed("btrim");
/** The text that many times. */
export const repeat: (text: Input, times: Input) => Column = fixed("repeat");
/** That many spaces. */
export const space: (count: Input) => Column = fixed("space");
/** A string or an array, backwards. */
export const reverse: (x: Input) => Column = fixed("reverse");
/** Replaces every occurrence. Wrap constant strings in `lit`. */
export const replace: (text: Input, search: Input, replacement?: Input) => Column = fixed("replace");
/** Replaces characters one for one. */
export const translate: (text: Input, from: Constant, to: Constant) => Column = fixed("translate", 1, 2);
/** Writes one string over a part of another. */
export const overlay: (text: Input, replacement: Input, position: Input, length?: Input) => Column = fixed("overlay");
/** The position of the first occurrence, or 0. */
export const instr: (text: Input, search: Constant) => Column = fixed("instr", 1);
/** The position of the first occurrence at or after `from`, or 0. */
export const locate: (search: Constant, text: Input, from?: Input) => Column = fixed("locate", 0);
/** `locate`, with a column to search for. */
export const position: (search: Input, text: Input, from?: Input) => Column = fixed("position");
/** Whether the text contains the other. */
export const contains: (text: Input, search: Input) => Column = fixed("contains");
/** Whether the text starts with the other. */
export const startswith: (text: Input, prefix: Input) => Column = fixed("startswith");
/** Whether the text ends with the other. */
export const endswith: (text: Input, suffix: Input) => Column = fixed("endswith");
/** SQL's `LIKE`, with a column for a pattern. */
export const like: (text: Input, pattern: Input, escapeWith?: Constant) => Column = fixed("like", 2);
/** `like`, without regard to case. */
export const ilike: (text: Input, pattern: Input, escapeWith?: Constant) => Column = fixed("ilike", 2);
/** Whether a regular expression, from a column, matches. */
export const rlike: (text: Input, pattern: Input) => Column = fixed("rlike");
/** The same as `rlike`. */
export const regexp: typeof rlike = fixed("regexp");
/** The same as `rlike`. */
export const regexp_like: typeof rlike = fixed("regexp_like");
/** A group of the first match, or an empty string. */
export const regexp_extract: (text: Input, pattern: Constant, group?: Input) => Column = fixed("regexp_extract", 1);
/** A group of every match. */
export const regexp_extract_all: (text: Input, pattern: Constant, group?: Input) => Column = fixed(
  "regexp_extract_all",
  1,
);
/** Replaces every match. `$1` stands for a group. */
export const regexp_replace: (text: Input, pattern: Constant, replacement: Constant) => Column = fixed(
  "regexp_replace",
  1,
  2,
);
/** The number of matches. */
export const regexp_count: (text: Input, pattern: Constant) => Column = fixed("regexp_count", 1);
/** The first match, or null. */
export const regexp_substr: (text: Input, pattern: Constant) => Column = fixed("regexp_substr", 1);
/** The parts between the matches of a regular expression. */
export const split: (text: Input, pattern: Constant, limit?: Input) => Column = fixed("split", 1);
/** One of the parts between separators. */
export const split_part: (text: Input, separator: Constant, part: Input) => Column = fixed("split_part", 1);
/** The code point of the first character. */
export const ascii: (text: Input) => Column = fixed("ascii");
/** The character with this code, from 0 to 255. */
export const chr: (code: Input) => Column = fixed("chr");
/** The same as `chr`. */
export const char: typeof chr = fixed("char");
/** The edit distance. */
export const levenshtein: (a: Input, b: Input) => Column = fixed("levenshtein");
/** A number with thousands separators and that many decimal places. */
export const format_number: (x: Input, digits: Constant) => Column = fixed("format_number", 1);
/** Formats like `printf`. */
export const format_string: (format: Constant, ...values: Inputs) => Column = variadic("format_string", 0);
/** The same as `format_string`. */
export const printf: typeof format_string = variadic("printf", 0);
/** A number or bytes in hexadecimal. */
export const hex: (x: Input) => Column = fixed("hex");
/** The bytes that hexadecimal digits spell. */
export const unhex: (text: Input) => Column = fixed("unhex");
/** A long in binary digits. */
export const bin: (x: Input) => Column = fixed("bin");
/** Bytes in Base64. */
export const base64: (x: Input) => Column = fixed("base64");
/** The bytes that Base64 spells. */
export const unbase64: (text: Input) => Column = fixed("unbase64");

function trimming(name: string): (text: Input, characters?: Constant) => Column {
  return (text, characters) => (characters === undefined ? fixed(name)(text) : fixed(name, 0)(characters, text));
}

/** Without spaces, or these characters, at either end. */
export const trim: (text: Input, characters?: Constant) => Column = trimming("trim");
/** Without spaces, or these characters, at the start. */
export const ltrim: typeof trim = trimming("ltrim");
/** Without spaces, or these characters, at the end. */
export const rtrim: typeof trim = trimming("rtrim");
