/** Numbers and bytes as text. */
import { COMMA, ZERO } from "../../../core/common/ascii.js";
import { leftOut, sparkError } from "../../../core/common/errors.js";
import type { ByteSink, Slice } from "../../../core/data/bytes.js";
import {
  BINARY,
  type DataType,
  INT,
  isFloating,
  isIntegral,
  LONG,
  STRING,
  typeName,
} from "../../../core/data/types.js";
import { lowWord, type Whole } from "../../../core/data/whole.js";
import { appendAscii, appendDecimal } from "../cast/digits.js";
import { asDecimal } from "../cast/rules.js";
import { callOf, type Family, type ScalarDefinition, synonym, type Value } from "../definition.js";
import { doubleToDecimal, EXACT_POWERS, magnitude, productError, shift } from "../exact.js";
import { formatDecimal } from "../numerals.js";
import { ANY, COUNT, coerce, NUMERIC, oneOf, typed } from "../signature.js";
import { formatDatum } from "../text.js";
import { Output, valueToDatum, whileUnchanged, withOutput } from "../values.js";
import { decodeBase64, decodeHex, encodeBase64, hexEncoder } from "./radix.js";

function unsigned(value: Whole, radix: number): string {
  return (value < 0 ? BigInt.asUintN(64, BigInt(value)) : value).toString(radix).toUpperCase();
}

/** Puts commas among the digits that begin at `start`. */
function groupDigits(sink: ByteSink, start: number): void {
  const end = sink.size;
  let point = start;
  while (point < end && (sink.bytes.u8[point] - ZERO) >>> 0 < 10) point++;
  let commas = ((point - start - 1) / 3) | 0;
  sink.reserve(commas);
  const { u8 } = sink.bytes;
  for (let at = end - 1, groupStart = point - 3; commas > 0; at--) {
    u8[at + commas] = u8[at];
    if (at !== groupStart) continue;
    u8[at + --commas] = COMMA;
    groupStart -= 3;
  }
}

const grouping = new Output();

function grouped(text: string): string {
  appendAscii(grouping.clear().sink, text);
  groupDigits(grouping.sink, 0);
  return grouping.finish().toString();
}

type Ties = "half-up" | "half-even";

/** A number's size in units of its last place. Java's number formats round ties to even, and its printf rounds them up. */
function inUnits(value: Whole, type: DataType, places: number, rounding: Ties): Whole {
  if (!isFloating(type)) return shift(magnitude(value), places - asDecimal(type).scale, rounding);
  const size = Math.abs(value as number);
  if (rounding === "half-even" && size < 1e9 && places < 7) {
    // What prints as a tie is seldom one in binary, and the number formats go by the binary value.
    const scaled = size * EXACT_POWERS[places];
    const below = Math.floor(scaled);
    const pastTie = scaled - below - 0.5 + productError(size, EXACT_POWERS[places]);
    if (pastTie !== 0) return below + Number(pastTie > 0);
  }
  return doubleToDecimal(size, places, rounding);
}

function fixed(value: Whole, type: DataType, places: number, rounding: Ties): string {
  return formatDecimal(inUnits(value, type, places, rounding), places);
}

function isNegative(value: Whole): boolean {
  return value < 0 || Object.is(value, -0);
}

const SPECIFIER = /%(?:(\d+)\$)?([-+ 0,]*)(\d{1,6})?(?:\.(\d{1,3}))?(.?)/g;

function badFormat(reason: string): Error {
  const hint = "The conversions are %s, %d, %f, %e, %x, %o, %b, %n and %%.";
  return sparkError("SparkIllegalArgumentException", "INVALID_FORMAT", reason, hint);
}

/** A number's digits without the sign, or undefined if the conversion does not take the type. */
function numberText(conversion: string, value: Whole, type: DataType, places = 6): string | undefined {
  if (isIntegral(type)) {
    if (conversion === "d") return String(magnitude(value));
    const bits = type.kind === "long" ? value : Number(value) >>> 0;
    return conversion === "x" ? unsigned(bits, 16).toLowerCase() : conversion === "o" ? unsigned(bits, 8) : undefined;
  }
  if (!isFloating(type) && type.kind !== "decimal") return undefined;
  if (isFloating(type) && !Number.isFinite(value)) return String(Math.abs(value as number));
  if (conversion === "f") return fixed(value, type, places, "half-up");
  if (conversion !== "e") return undefined;
  const size = Number(formatDatum(value, type));
  return Math.abs(size)
    .toExponential(Math.min(places, 100))
    .replace(/(?<=e[+-])\d$/, "0$&");
}

interface Specifier {
  readonly written: string;
  /** Which value it formats. */
  readonly position: number;
  readonly flags: string;
  readonly width: number;
  readonly places: number | undefined;
  readonly letter: string;
  readonly conversion: string;
}

function parseFormat(format: string): (string | Specifier)[] {
  const parts: (string | Specifier)[] = [];
  let [from, next] = [0, 0];
  for (const match of format.matchAll(SPECIFIER)) {
    const [written, numbered, flags, width = 0, precision, letter] = match;
    parts.push(format.slice(from, match.index));
    from = match.index + written.length;
    if (letter === "%" || letter === "n") {
      parts.push(letter === "n" ? "\n" : "%");
      continue;
    }
    const position = numbered === undefined ? next++ : Number(numbered) - 1;
    const places = precision === undefined ? undefined : Number(precision);
    parts.push({ written, position, flags, width: Number(width), places, letter, conversion: letter.toLowerCase() });
  }
  return [...parts, format.slice(from)];
}

function formatOne(specifier: Specifier, value: Value | null, type: DataType): string {
  const { written, flags, width, places, letter, conversion } = specifier;
  let text: string;
  if (conversion === "b") text = String(value !== null && value !== false);
  else if (conversion === "s" || value === null)
    text = formatDatum(valueToDatum(value, type), type, "UTC", "cast").slice(0, places);
  else {
    const digits = numberText(conversion, value as Whole, type, places);
    if (digits === undefined) throw badFormat(`${written} cannot format a value of the type ${typeName(type)}.`);
    const signed = conversion !== "x" && conversion !== "o" && digits !== "NaN";
    const sign = !signed ? "" : isNegative(value as Whole) ? "-" : (/[+ ]/.exec(flags)?.[0] ?? "");
    text = flags.includes(",") ? grouped(digits) : digits;
    text = sign + (flags.includes("0") && /^[\da-f]/.test(text) ? text.padStart(width - sign.length, "0") : text);
  }
  if (letter !== conversion) text = text.toUpperCase();
  return flags.includes("-") ? text.padEnd(width) : text.padStart(width);
}

const formatString: ScalarDefinition = {
  usage: "format, values...",
  takesNulls: true,
  resolve: (args, site) => callOf(site.name, coerce(args, [STRING, ANY], site), STRING, args[0].nullable),
  kernel({ args }) {
    const output = new Output();
    const partsOf = whileUnchanged(parseFormat);
    return (format: Slice | null, ...values: (Value | null)[]) => {
      if (format === null) return null;
      let text = "";
      for (const part of partsOf(format)) {
        if (typeof part === "string") text += part;
        else if (values[part.position] === undefined)
          throw badFormat(`There is no value for ${part.written} in '${format}'.`);
        else text += formatOne(part, values[part.position], args[part.position + 1].type);
      }
      return output.text(text);
    };
  },
};

/** Java's number formats show no more than this. */
const MAX_FORMATTED_PLACES = 340;

/** The common patterns of Java's DecimalFormat: digits as `#` and `0`, commas, a point, and plain text around them. */
function patternFormatter(pattern: string, type: DataType): (value: Whole) => string {
  const parts = /^([^#0,.%‰¤';E]*)([#,]*)([0,]*)(?:\.(0*)(#*))?([^#0,.%‰¤';E]*)$/.exec(pattern || "#,##0");
  if (!parts)
    throw leftOut(`The number pattern '${pattern}'`, "A pattern can have #, 0, commas, a point, and text around them.");
  const [, prefix, optional, required, zeros = "", hashes = "", suffix] = parts;
  const group = /,([^,]*)$/.exec(optional + required)?.[1].length;
  const least = required.replaceAll(",", "").length || Number(hashes !== "" && zeros === "" && optional !== "");
  const spare = new RegExp(`0{0,${hashes.length}}$`);
  return (value) => {
    if (Number.isNaN(value)) return "NaN";
    const sign = isNegative(value) ? "-" : "";
    if (value === Infinity || value === -Infinity) return `${sign + prefix}∞${suffix}`;
    const [integer, decimals = ""] = fixed(value, type, zeros.length + hashes.length, "half-even").split(".");
    const [digits, fraction] = [integer.replace(/^0$/, "").padStart(least, "0"), decimals.replace(spare, "")];
    const whole = group ? digits.replace(new RegExp(`\\B(?=(\\d{${group}})+$)`, "g"), ",") : digits;
    return sign + prefix + (whole + (fraction && `.${fraction}`) || "0") + suffix;
  };
}

export const encodings: Family = {
  ascii: {
    usage: "str",
    resolve: typed([STRING], INT),
    kernel: () => (str: Slice) => {
      const first = str.length === 0 ? 0 : str.bytes.u8[str.start];
      return first < 128 ? first : (str.toString().codePointAt(0) ?? 0);
    },
  },
  chr: {
    usage: "code",
    resolve: typed([LONG], STRING),
    kernel: withOutput(
      (output) => (code: Whole) => output.text(code < 0 ? "" : String.fromCharCode(lowWord(code) & 0xff)),
    ),
  },
  char: synonym("chr", "code"),
  bin: {
    usage: "n",
    resolve: typed([LONG], STRING),
    kernel: withOutput((output) => (value: Whole) => output.text(unsigned(value, 2))),
  },
  hex: {
    usage: "value",
    resolve: typed([oneOf(LONG, BINARY, STRING)], STRING),
    kernel({ args: [{ type }] }) {
      const output = new Output();
      return type.kind === "long" ? (value: Whole) => output.text(unsigned(value, 16)) : hexEncoder(output, "upper");
    },
  },
  unhex: {
    usage: "str",
    resolve: typed([STRING], BINARY, { nullable: true }),
    kernel: withOutput((output) => (str: Slice) => decodeHex(str, output)),
  },
  base64: {
    usage: "bytes",
    resolve: typed([BINARY], STRING),
    kernel: withOutput((output) => (bytes: Slice) => encodeBase64(bytes, output)),
  },
  unbase64: {
    usage: "str",
    resolve: typed([STRING], BINARY),
    kernel: withOutput((output) => (str: Slice) => {
      const bytes = decodeBase64(str, output);
      if (bytes) return bytes;
      const reason = `The text '${str}' is not Base64: its last digit does not make a byte.`;
      throw sparkError("SparkIllegalArgumentException", "CONVERSION_INVALID_INPUT", reason);
    }),
  },
  format_number: {
    usage: "x, places",
    resolve: (args, site) =>
      typed([NUMERIC, args[1].type.kind === "string" ? STRING : COUNT], STRING, { nullable: true })(args, site),
    kernel({ args: [{ type }, format] }) {
      const output = new Output();
      const formatterOf = whileUnchanged((pattern) => patternFormatter(pattern, type));
      if (format.type.kind === "string")
        return (value: Whole, pattern: Slice) => output.text(formatterOf(pattern)(value));
      return (value: Whole, places: number) => {
        if (places < 0) return null;
        if (Number.isNaN(value)) return output.text("NaN");
        if (value === Infinity || value === -Infinity) return output.text(value < 0 ? "-∞" : "∞");
        const { sink } = output.clear();
        if (isNegative(value)) appendAscii(sink, "-");
        const start = sink.size;
        const shown = Math.min(places, MAX_FORMATTED_PLACES);
        appendDecimal(sink, inUnits(value, type, shown, "half-even"), shown);
        groupDigits(sink, start);
        return output.finish();
      };
    },
  },
  format_string: formatString,
  printf: formatString,
};
