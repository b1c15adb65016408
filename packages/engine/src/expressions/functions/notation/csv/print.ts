/** Prints one CSV field, in quotes if it needs them. */

import { CR, excerpt, LF, SPACE } from "../../../../core/common/ascii.js";
import type { Bytes } from "../../../../core/data/bytes.js";
import { type DataType, isNumeric } from "../../../../core/data/types.js";
import type { FileOptions } from "../../../../core/plan/files.js";
import { appendAscii } from "../../cast/digits.js";
import type { TextDialect } from "../dialect.js";
import { badOption, flagOption } from "../options.js";
import { isPlainDatetime, type Printer } from "../print.js";
import { TextSink } from "../sink.js";
import { csvDialect, NONE } from "./dialect.js";

type FieldPrinter = (out: TextSink, from: Bytes, start: number, length: number) => void;

const HASH = 0x23;
const FORMULA_STARTS = Buffer.from("=+-@\t\r");

export function fieldPrinter(options: FileOptions): FieldPrinter {
  const { separator, quote, escape: escapeByte, trimsStart, trimsEnd } = csvDialect(options);
  const quotesAll = flagOption(options, "quoteAll");
  const needsQuotes = new Uint8Array(256);
  for (const byte of [separator[0], quote, LF, CR]) needsQuotes[byte] = 1;
  return (out, from, offset, length) => {
    const { u8 } = from;
    let start = offset;
    let end = offset + length;
    while (trimsStart && start < end && u8[start] <= SPACE) start++;
    while (trimsEnd && start < end && u8[end - 1] <= SPACE) end--;
    // Quotes also keep a value from being taken for a blank line, a comment or a byte-order mark.
    const startsLine = out.size === 0 || out.bytes.u8[out.size - 1] === LF;
    const isMisleading = u8[start] <= SPACE || (startsLine && (u8[start] === HASH || u8[start] === 0xef));
    let special = quotesAll || start === end || isMisleading ? 1 : 0;
    for (let at = start; at < end; at++) special |= needsQuotes[u8[at]];
    if (special === 0 || quote === NONE) {
      if (quote === NONE) checkUnquoted(u8.subarray(start, end), separator);
      out.append(from, start, end - start);
      return;
    }
    let written = out.reserve(2 * (end - start) + 2);
    const target = out.bytes.u8;
    target[written++] = quote;
    for (let at = start; at < end; at++) {
      if (u8[at] === quote || u8[at] === escapeByte) target[written++] = escapeByte;
      target[written++] = u8[at];
    }
    target[written++] = quote;
    out.size = written;
  };
}

/** Prints a value of any type but string by `print`, and then as a field, unless it can never need quotes. */
export function valuePrinter(type: DataType, print: Printer, options: FileOptions, dialect: TextDialect): Printer {
  const { separator, quote } = csvDialect(options);
  const isPlain = isNumeric(type) || type.kind === "boolean" || isPlainDatetime(type, dialect);
  const isUsual = /^[,;\t|]$/.test(separator.toString()) && !/[\w.:+-]/.test(String.fromCharCode(quote));
  if (isPlain && isUsual && !flagOption(options, "quoteAll")) return print;
  const [printField, scratch] = [fieldPrinter(options), new TextSink()];
  return (out, values, row) => {
    scratch.size = 0;
    print(scratch, values, row);
    printField(out, scratch.bytes, 0, scratch.size);
  };
}

function checkUnquoted(value: Buffer, separator: Buffer): void {
  if (!value.includes(separator) && !value.includes(LF) && !value.includes(CR)) return;
  throw badOption(`The value ${excerpt(value.toString())} needs quotes, but the option quote turns them off.`);
}

/** A spreadsheet shows a cell that starts with an apostrophe as text. */
export function withoutFormulas(print: FieldPrinter): FieldPrinter {
  const scratch = new TextSink();
  return (out, from, start, length) => {
    scratch.size = 0;
    if (length > 0 && FORMULA_STARTS.includes(from.u8[start])) appendAscii(scratch, "'");
    scratch.append(from, start, length);
    print(out, scratch.bytes, 0, scratch.size);
  };
}
