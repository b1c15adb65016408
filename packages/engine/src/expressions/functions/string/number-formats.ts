/** Numbers to text and back by a picture of their digits, such as `$9,990.00S`. */

import { COMMA, DOT, SPACE, ZERO } from "../../../core/common/ascii.js";
import { sparkError } from "../../../core/common/errors.js";
import type { Slice } from "../../../core/data/bytes.js";
import { type DecimalType, decimalOf, isNumeric, MAX_PRECISION, STRING } from "../../../core/data/types.js";
import type { Whole } from "../../../core/data/whole.js";
import type { Call, Expression } from "../../../core/plan/expressions.js";
import { appendDecimal, dropLastZeros } from "../cast/digits.js";
import { asDecimal, castTo, isDatetime } from "../cast/rules.js";
import { mismatch } from "../coercion.js";
import { callOf, type Family, failure, type ScalarDefinition, type Site } from "../definition.js";
import { magnitude } from "../exact.js";
import { coerce, constant, text } from "../signature.js";
import { parseDecimal } from "../text.js";
import { literalValue, Output } from "../values.js";
import { textOf } from "./utf8.js";

const PICTURE = /^(MI|S|)(\$?)((?:[09]+(?:,[09]+)*)?)(\.?)([09]*)(\$?)(PR|MI|S|)$/;

interface Picture {
  readonly signBefore: string;
  readonly dollarBefore: string;
  readonly whole: string;
  readonly point: string;
  readonly fraction: string;
  readonly dollarAfter: string;
  readonly signAfter: string;
}

function parsePicture(format: string): Picture | undefined {
  const match = PICTURE.exec(format.toUpperCase().replaceAll("G", ",").replaceAll("D", "."));
  if (!match) return undefined;
  const [, signBefore, dollarBefore, whole, point, fraction, dollarAfter, signAfter] = match;
  const repeats = (signBefore && signBefore === signAfter) || dollarAfter;
  const digits = whole.replaceAll(",", "").length + fraction.length;
  return repeats || digits === 0 || digits > MAX_PRECISION
    ? undefined
    : { signBefore, dollarBefore, whole, point, fraction, dollarAfter, signAfter };
}

function pictureArgument(args: readonly Expression[], site: Site): [Expression, Picture] {
  const format = String(constant(coerce(args, [args[0].type, STRING], site), 1, site));
  const picture = parsePicture(format);
  if (picture) return [text(format), picture];
  const hint = "A format is: MI or S, $, the digits 0 and 9 with commas, a point and digits, then PR, MI or S.";
  throw sparkError("AnalysisException", "INVALID_FORMAT", `The number format '${format}' is invalid.`, hint);
}

const pictureOf = ({ args }: Call): Picture => parsePicture(literalValue(args[1]) as string) as Picture;

/** What the text of a number must match. */
function patternOf({ signBefore, dollarBefore, whole, point, fraction, signAfter }: Picture): RegExp {
  const sign = (kind: string): string => (kind === "S" ? "[+-]?" : kind === "MI" ? "-?" : "");
  const groups = whole.split(",");
  // A group that starts with 0 must be full. Nines may be left out from the left.
  const digits = groups.reduce((before, group, at) => {
    const part = group.startsWith("0") ? `\\d{${group.length}}` : `\\d{${at === 0 ? 0 : 1},${group.length}}`;
    return at === 0
      ? part
      : `(?:${before},)${groups.slice(0, at).some((each) => each.startsWith("0")) ? "" : "?"}${part}`;
  }, "");
  const number = `${sign(signBefore)}${dollarBefore && "\\$"}${digits}${point && `(?:\\.\\d{0,${fraction.length}})?`}`;
  return new RegExp(signAfter === "PR" ? `^(?:${number}|<${number}>)$` : `^${number}${sign(signAfter)}$`);
}

const toNumber: ScalarDefinition = {
  usage: "str, format",
  about: "A decimal, read by a format of `0`, `9`, `,`, `.`, `$`, `S`, `MI` and `PR`.",
  resolve(args, site) {
    const [format, { whole, fraction }] = pictureArgument(args, site);
    const type = decimalOf(whole.replaceAll(",", "").length + fraction.length, fraction.length);
    return callOf(
      site.name,
      [...coerce([args[0]], [STRING], site), format],
      type,
      site.name.startsWith("try_") || args[0].nullable,
    );
  },
  kernel(call) {
    const pattern = patternOf(pictureOf(call));
    const invalid = failure(call, (str: Slice) =>
      sparkError(
        "SparkIllegalArgumentException",
        "INVALID_FORMAT.MISMATCH_INPUT",
        `'${str}' does not match the format '${literalValue(call.args[1])}'.`,
      ),
    );
    return (str: Slice) => {
      const written = textOf(str).replace(/\s/g, "");
      const digits = pattern.test(written) ? written.replace(/[^\d.]/g, "") : "";
      return parseDecimal((/[-<]/.test(written) ? "-" : "") + digits, call.type as DecimalType) ?? invalid(str);
    };
  },
};

/** Each digit with a comma, and the marks around them. */
const MOST_DRAWN = 2 * MAX_PRECISION + 8;
const [DOLLAR, OVERFLOW] = Buffer.from("$#");

/** What stands before and after the digits, for a number that is negative or not. */
function marksOf({ signBefore, signAfter }: Picture, isNegative: boolean): { before: Buffer; after: Buffer } {
  const sign = (kind: string): string => (kind === "" ? "" : isNegative ? "-" : kind === "S" ? "+" : " ");
  const [open, close] = signAfter !== "PR" ? ["", sign(signAfter)] : isNegative ? ["<", ">"] : ["", "  "];
  return { before: Buffer.from(open + sign(signBefore)), after: Buffer.from(close) };
}

function drawer(picture: Picture, scale: number): (value: Whole) => Slice {
  const { dollarBefore, whole, point, fraction } = picture;
  // What each place shows while it has no digit. A group that starts with 0 is filled with zeros.
  const blanks = Buffer.from(whole.replace(/\d+/g, (group) => (group[0] === "0" ? "0" : " ").repeat(group.length)));
  const width = whole.replaceAll(",", "").length;
  const [positive, negative] = [marksOf(picture, false), marksOf(picture, true)];
  const [plain, output] = [new Output(), new Output()];
  return (value) => {
    const { sink } = plain.clear();
    appendDecimal(sink, magnitude(value), scale);
    const digits = sink.bytes.u8;
    const fractionStart = sink.size - scale;
    const wholeDigits = digits[0] === ZERO ? 0 : fractionStart - Math.sign(scale);
    if (scale > 0) dropLastZeros(sink);
    const places = sink.size - fractionStart;
    const overflows = wholeDigits > width || places > fraction.length;

    const { before, after } = value < 0 ? negative : positive;
    const into = output.allocate(MOST_DRAWN);
    let end = before.length;
    if (dollarBefore !== "") into[end++] = DOLLAR;
    for (let at = 0, digit = wholeDigits - width; at < blanks.length; at++, end++) {
      // A comma shows only after a digit.
      if (blanks[at] === COMMA) into[end] = overflows || into[end - 1] === SPACE ? SPACE : COMMA;
      else into[end] = overflows ? OVERFLOW : digit++ < 0 ? blanks[at] : digits[digit - 1];
    }
    // A sign in front moves up to the first digit. If a space is still left before the point, it becomes a zero.
    if (before.length > 0) {
      let first = before.length;
      for (; first < end && into[first] === SPACE; first++) into[first - before.length] = SPACE;
      for (let at = 0; at < before.length; at++) into[first - before.length + at] = before[at];
    }
    if (point !== "") {
      if (end > 0 && into[end - 1] === SPACE) into[end - 1] = ZERO;
      into[end++] = fraction === "" ? SPACE : DOT;
    }
    for (let at = 0; at < fraction.length; at++)
      into[end++] = overflows ? OVERFLOW : at < places ? digits[fractionStart + at] : ZERO;
    for (let at = 0; at < after.length; at++) into[end++] = after[at];
    return output.finish(end);
  };
}

const BINARY_FORMATS = new Map([
  ["base64", ["base64"]],
  ["hex", ["hex"]],
  ["utf-8", ["decode", "utf-8"]],
]);

const toChar: ScalarDefinition = {
  usage: "x, format",
  about: "A number as `to_number` reads it, a date or timestamp by a pattern, or binary as `base64`, `hex` or `utf-8`.",
  resolve(args, site) {
    const [x, format] = args;
    if (isDatetime(x.type)) return site.call("date_format", x, format);
    if (x.type.kind === "binary") {
      const [name, ...rest] =
        BINARY_FORMATS.get(
          String(constant(args, 1, site))
            .toLowerCase()
            .trim(),
        ) ?? [];
      if (name) return site.call(name, x, ...rest.map(text));
      throw sparkError(
        "AnalysisException",
        "INVALID_PARAMETER_VALUE.BINARY_FORMAT",
        "Binary has the formats base64, hex and utf-8.",
      );
    }
    if (!isNumeric(x.type) && x.type.kind !== "string" && x.type.kind !== "null")
      throw mismatch("UNEXPECTED_INPUT_TYPE", site, "it takes a number, a time or binary.");
    const type =
      x.type.kind === "double"
        ? decimalOf(30, 15)
        : x.type.kind === "float"
          ? decimalOf(14, 7)
          : isNumeric(x.type)
            ? asDecimal(x.type)
            : decimalOf(38, 18);
    return callOf("to_char", [castTo(x, type), pictureArgument(args, site)[0]], STRING);
  },
  kernel: (call) => drawer(pictureOf(call), (call.args[0].type as DecimalType).scale),
};

export const numberFormats: Family = {
  to_number: toNumber,
  try_to_number: toNumber,
  to_char: toChar,
  to_varchar: toChar,
};
