/** Prints values as JSON, byte for byte as Spark does. */

import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
} from "../../../../core/common/ascii.js";
import { vectorsFor } from "../../../../core/data/batch.js";
import { type Bytes, Slice } from "../../../../core/data/bytes.js";
import { type Datum, getDatum } from "../../../../core/data/datum.js";
import { mapKeysStart, mapValuesStart, readElements } from "../../../../core/data/nested.js";
import type { StructType } from "../../../../core/data/types.js";
import { type DataType, type Field, isNumeric, type MapType, structOf } from "../../../../core/data/types.js";
import { Vector } from "../../../../core/data/vector.js";
import { appendAscii } from "../../cast/digits.js";
import { Fields } from "../../parts.js";
import { formatDatum } from "../../text.js";
import type { TextDialect } from "../dialect.js";
import { isPlainDatetime, type Printer, textPrinter } from "../print.js";
import { TextSink } from "../sink.js";
import { specialBytes } from "./tokens.js";

interface Style {
  readonly dialect: TextDialect;
  readonly writesNulls: boolean;
}

export function objectPrinter(
  fields: readonly Field[],
  style: Style,
): (out: TextSink, columns: Vector[], row: number) => void {
  const printers = fields.map((field) => printerFor(field.type, style));
  const keys = fields.map(({ name }) => keyOf(name));
  const { writesNulls } = style;
  return (out, columns, row) => {
    const start = out.size;
    for (let field = 0; field < columns.length; field++) {
      const values = columns[field];
      const isNull = values.nulls[row] === 1;
      if (isNull && !writesNulls) continue;
      const { words, length } = keys[field];
      const at = out.reserve(8 * words.length);
      const { view } = out.bytes;
      for (let word = 0; word < words.length; word++) view.setFloat64(at + 8 * word, words[word], true);
      out.size = at + length;
      const print = printers[field];
      if (isNull) appendAscii(out, "null");
      // A call that always has the same target can be inlined.
      else if (print === printString) printString(out, values, row);
      else print(out, values, row);
    }
    // The brace takes the place of the first key's comma.
    if (out.size === start) out.reserve(1);
    out.bytes.u8[start] = OPEN_BRACE;
    out.byte(CLOSE_BRACE);
  };
}

/** `,"name":` in whole words, which are quicker to copy than its last few bytes. */
function keyOf(name: string): { words: Float64Array; length: number } {
  const [key, text] = [new TextSink(), Slice.of(name)];
  key.byte(COMMA);
  printQuoted(key, text.bytes, 0, text.length);
  key.byte(COLON);
  const words = new Float64Array(Math.ceil(key.size / 8));
  new Uint8Array(words.buffer).set(key.bytes.subarray(0, key.size));
  return { words, length: key.size };
}

function printValue(out: TextSink, print: Printer, values: Vector, row: number): void {
  if (values.nulls[row] === 1) appendAscii(out, "null");
  else print(out, values, row);
}

export function printerFor(type: DataType, style: Style): Printer {
  if (type.kind === "string") return printString;
  if (type.kind === "array") return arrayPrinter(type.element, style);
  if (type.kind === "map") return mapPrinter(type, style);
  if (type.kind === "struct") return structPrinter(type.fields, style);
  const print = textPrinter(type, style.dialect);
  if (isPlainDatetime(type, style.dialect)) {
    return (out, values, row) => {
      out.byte(QUOTE);
      print(out, values, row);
      out.byte(QUOTE);
    };
  }
  if (type.kind !== "float" && type.kind !== "double") {
    return isNumeric(type) || type.kind === "boolean" ? print : quoted(print);
  }
  const printNonFinite = quoted(print);
  return (out, values, row) => (Number.isFinite(values.doubles[row]) ? print : printNonFinite)(out, values, row);
}

function quoted(print: Printer): Printer {
  const text = new TextSink();
  return (out, values, row) => {
    text.size = 0;
    print(text, values, row);
    printQuoted(out, text.bytes, 0, text.size);
  };
}

function printString(out: TextSink, { bytes, words }: Vector, row: number): void {
  printQuoted(out, bytes, words[2 * row + 1], words[2 * row]);
}

/** Copies as it checks, a word at a time. The last word steps back, so that it ends with the string. */
export function printQuoted(out: TextSink, from: Bytes, start: number, length: number): void {
  const open = out.reserve(length + 2);
  const source = from.view;
  const target = out.bytes.view;
  const last = length - 4;
  let special = last < 0 ? 1 : 0;
  for (let done = 0; last >= 0 && done < length; done += 4) {
    const at = Math.min(done, last);
    const word = source.getInt32(start + at, true);
    special |= specialBytes(word);
    target.setInt32(open + 1 + at, word, true);
  }
  target.setUint8(open, QUOTE);
  if (special === 0) target.setUint8(open + 1 + length, QUOTE);
  else spellOut(out, open + 1, from.u8, start, start + length);
}

/** Writes a string again from `first` on, byte by byte, and closes it. */
function spellOut(out: TextSink, first: number, u8: Uint8Array, start: number, end: number): void {
  let target = out.bytes.u8;
  let to = first;
  for (let at = start; at < end; at++) {
    const spelling = SPELLINGS[u8[at]];
    if (spelling.length === 1) target[to++] = u8[at];
    else {
      out.reserve(spelling.length - 1);
      target = out.bytes.u8;
      for (let index = 0; index < spelling.length; index++) target[to++] = spelling.charCodeAt(index);
    }
  }
  target[to] = QUOTE;
}

/** Each byte as it stands in a string. Spark's hexadecimal digits are capitals. */
const SPELLINGS = Array.from({ length: 256 }, (_, byte) =>
  JSON.stringify(String.fromCharCode(byte))
    .slice(1, -1)
    .replace(/00../, (digits) => digits.toUpperCase()),
);

function arrayPrinter(element: DataType, style: Style): Printer {
  const print = printerFor(element, style);
  const elements = new Vector(element);
  return (out, { bytes, words }, row) => {
    const count = readElements(bytes, words[2 * row + 1], elements.reset(0), 0);
    out.byte(OPEN_BRACKET);
    for (let index = 0; index < count; index++) {
      if (index > 0) out.byte(COMMA);
      printValue(out, print, elements, index);
    }
    out.byte(CLOSE_BRACKET);
  };
}

function structKeyPrinter({ fields }: StructType, { dialect }: Style): Printer {
  return (out, keys, index) => {
    const parts = getDatum(keys, index) as Datum[];
    out.text(`[${parts.map((part, at) => formatDatum(part, fields[at].type, dialect.zone, "cast"))}]`);
  };
}

function mapPrinter(type: MapType, style: Style): Printer {
  const printKey = quoted(
    type.key.kind === "struct" ? structKeyPrinter(type.key, style) : textPrinter(type.key, style.dialect),
  );
  const print = printerFor(type.value, style);
  const [keys, values] = vectorsFor([type.key, type.value]);
  return (out, { bytes, words }, row) => {
    const count = readElements(bytes, mapKeysStart(words[2 * row + 1]), keys.reset(0), 0);
    readElements(bytes, mapValuesStart(bytes, words[2 * row + 1]), values.reset(0), 0);
    out.byte(OPEN_BRACE);
    for (let index = 0; index < count; index++) {
      if (index > 0) out.byte(COMMA);
      printKey(out, keys, index);
      out.byte(COLON);
      printValue(out, print, values, index);
    }
    out.byte(CLOSE_BRACE);
  };
}

function structPrinter(fields: readonly Field[], style: Style): Printer {
  const print = objectPrinter(fields, style);
  const [parts, struct] = [new Fields(structOf(fields)), new Slice()];
  return (out, values, row) => print(out, parts.load(values.getSlice(row, struct)).vectors, 0);
}
