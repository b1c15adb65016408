/** Guesses the size of a column's values from its type or its expression, for when no shuffle has measured them. */
import { align8, sum } from "../../../../engine/src/core/common/units.js";
import { fixedRowBytes } from "../../../../engine/src/core/data/rows.js";
import { callOf } from "../../model/plan-text.js";
import { MATCH } from "../runs.js";

export interface Value {
  /** `whole` is an integer, `fixed` anything else that fits a row's 8-byte slot. */
  type: "whole" | "fixed" | "variable" | "unknown";
  /** Its length as text, or beyond its slot. */
  length: number;
  /** Whether that length is more than a guess. */
  sure: boolean;
  /** What LZ4 leaves of it: the bytes that differ from row to row, and a reference to those that do not. */
  packed: number;
  /** How many values its expression can give. */
  distinct?: number;
  /** The characters with which every value starts. */
  lead?: number;
  /** It goes up with the rows of its source. */
  isCounter?: boolean;
  /** It is a floating-point number from a file. */
  isFraction?: boolean;
  /** It lies beyond its slot, but in binary. */
  isNumber?: boolean;
}

/** How many values a column is taken to have, if all that is known is that they repeat. */
export const USUAL_VALUES = 2 ** 16;
const USUAL_TEXT = 16;
const USUAL_COLLECTION = 64;
const WIDE_DECIMAL = 16;

function inSlot(type: Value["type"], digits: number, packed: number): Value {
  return { type, length: digits, sure: true, packed };
}

function text(length: number, packed: number, sure = true): Value {
  return { type: "variable", length, sure, packed };
}

export function wholeValue(): Value {
  return inSlot("whole", 7, 2 + MATCH);
}

export function unknownValue(): Value {
  return { type: "unknown", length: 8, sure: false, packed: 3 + MATCH };
}

export function isInSlot({ type }: Value): boolean {
  return type === "whole" || type === "fixed";
}

/** The bytes that it adds to a row beyond its slot. Values of uneven length are padded by half a word on average. */
export function extraBytes(value: Value): number {
  if (value.type !== "variable") return 0;
  return value.sure ? align8(value.length) : value.length + 4;
}

export function valueOfType(type: string): Value {
  if (/^(tinyint|smallint|int|bigint)$/.test(type)) return wholeValue();
  if (Number(/^decimal\((\d+)/.exec(type)?.[1]) > 18) return { ...text(WIDE_DECIMAL, 8 + MATCH), isNumber: true };
  if (/^(string|binary|varchar|char)/.test(type)) return text(USUAL_TEXT, USUAL_TEXT / 2, false);
  if (/^(array|map|struct|variant)/.test(type)) return text(USUAL_COLLECTION, USUAL_COLLECTION / 3, false);
  return type === "boolean" ? { ...inSlot("fixed", 10, 1), distinct: 2 } : inSlot("fixed", 10, 4 + MATCH);
}

function arrayOf(elements: readonly Value[]): Value {
  const sure = elements.every((element) => element.sure);
  return text(8 + fixedRowBytes(elements.length) + sum(elements.map(extraBytes)), packedOf(elements), sure);
}

function packedOf(values: readonly Value[]): number {
  return sum(values.map(({ packed }) => packed));
}

function remainder([, divisor]: readonly string[]): Value {
  const distinct = Math.abs(Number(divisor)) || undefined;
  const values = distinct ?? USUAL_VALUES;
  const packed = values < 256 ? MATCH : Math.log2(values) / 8 + MATCH;
  return { ...inSlot("whole", Math.ceil(Math.log10(values)), packed), distinct };
}

/** A value that is computed from these has no more values than their combinations. */
function from(parts: readonly Value[], value: Value): Value {
  const varying = parts.filter(({ distinct }) => distinct !== 1);
  const distinct = varying.reduce((all, part) => all * (part.distinct ?? Infinity), 1);
  const isCounter = varying.length > 0 && varying.every((part) => part.isCounter);
  return { ...value, isCounter, distinct: Number.isFinite(distinct) ? distinct : undefined };
}

function asText(value: Value): Value {
  if (!isInSlot(value)) return value;
  return from([value], text(value.length, Math.min(value.length + 2, 1.4 * value.packed), false));
}

const DIGESTS: Readonly<Record<string, number>> = { md5: 32, sha: 40, sha1: 40, sha2: 64, uuid: 36 };

function valueOfCall(name: string, args: readonly string[], of: (expression: string) => Value): Value {
  const [first = "", second, third] = args;
  const every = (parity: number): Value[] => args.filter((_, at) => at % 2 === parity).map(of);
  if (Object.hasOwn(DIGESTS, name)) return text(DIGESTS[name], DIGESTS[name] + MATCH);
  switch (name) {
    case "rand":
    case "randn":
      return inSlot("fixed", 18, 8.5);
    case "xxhash64":
      return inSlot("whole", 19, 8.5);
    case "hash":
    case "crc32":
      return inSlot("whole", 10, 4 + MATCH);
    case "pmod":
      return remainder(args);
    case "cast": {
      const [, inner = "", type = ""] = /^(.*) as (.+)$/s.exec(args.join(",")) ?? [];
      const value = of(inner);
      if (/^(string|binary)/.test(type)) return asText(value);
      return from([value], { ...valueOfType(type), packed: value.packed });
    }
    case "rpad":
    case "lpad": {
      const [value, length] = [of(first), Number(second)];
      if (!(length > 0)) return asText(value);
      const lead = name === "lpad" ? length - value.length : value.lead;
      return from([value], { ...text(length, value.packed + MATCH + 1), lead });
    }
    case "date_add":
    case "date_sub":
      return from(args.map(of), inSlot("fixed", 10, packedOf(args.map(of))));
    case "repeat": {
      const { length, packed, sure } = asText(of(first));
      return text(length * (Number(second) || 8), packed + MATCH, sure && Number(second) > 0);
    }
    case "substring":
    case "substr":
      return text(Math.min(of(first).length, Number(third) || USUAL_TEXT), of(first).packed, false);
    case "hex":
      return text(Math.min(16, of(first).length), Math.min(16, of(first).length) + MATCH, of(first).length > 16);
    case "unhex":
      return text(of(first).length / 2, of(first).packed / 2, of(first).sure);
    case "concat":
    case "concat_ws": {
      const parts = args.map(of).map(asText);
      const sure = parts.every((part) => part.sure);
      const lead = parts[0]?.distinct === 1 ? parts[0].length : parts[0]?.lead;
      return from(parts, { ...text(sum(parts.map(({ length }) => length)), packedOf(parts), sure), lead });
    }
    case "array":
      return arrayOf(args.map(of));
    case "named_struct":
      return { ...arrayOf(every(1)), length: arrayOf(every(1)).length - 8 };
    case "map":
      return text(8 + arrayOf(every(0)).length + arrayOf(every(1)).length, packedOf(every(1)), false);
    case "sequence":
    case "split":
      return valueOfType("array");
    default:
      if (/^(lower|upper|trim|coalesce|regexp_|replace|first|last|m(in|ax)$)/.test(name)) return of(first);
      return /^(count|sum|avg|round|size|length|date|to_date|timestamp|unix|year|month|day|hour|row_n|rank)/.test(name)
        ? valueOfType("double")
        : unknownValue();
  }
}

/** `column` knows the values of `name#id`. */
export function valueIn(expression: string, column: (reference: string) => Value): Value {
  const of = (part: string): Value => valueIn(part, column);
  if (/^[^(]*#\d+L?$|\)#\d+L?$/.test(expression)) return { ...column(expression) };
  const call = callOf(expression);
  if (call) return valueOfCall(call.name, call.args, of);
  const branch = /^CASE WHEN .*? THEN (.*?) (?:WHEN |ELSE |END$)/s.exec(expression)?.[1];
  if (branch !== undefined) return of(branch);
  const divisor = /^\(.* % (\d+)\)$/s.exec(expression)?.[1];
  if (divisor) return remainder(["", divisor]);
  if (/^\(.* (=|<|>|<=|>=|AND|OR) /s.test(expression)) return valueOfType("boolean");
  const operand = /^\((.*) (?:[-+*/]|div) -?[\d.]+\)$/s.exec(expression)?.[1];
  if (expression.startsWith("(")) return from([operand ? of(operand) : unknownValue()], inSlot("fixed", 8, 3 + MATCH));
  if (/^(-?[\d.]+|null|true|false)$/.test(expression)) return from([], inSlot("whole", expression.length, 0));
  return expression.includes("#") ? unknownValue() : from([], text(expression.length, 0));
}
