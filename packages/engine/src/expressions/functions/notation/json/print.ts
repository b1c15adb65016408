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
import { firstMarkedByte } from "../../string/utf8.js";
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
  const keys = fields.map((field) => {
    const key = new TextSink();
    const name = Slice.of(field.name);
    key.byte(COMMA);
    printQuoted(key, name.bytes, 0, name.length);
    key.byte(COLON);
    key.size = key.reserve(8);
    return key;
  });
  return (out, columns, row) => {
    const start = out.size;
    for (let field = 0; field < columns.length; field++) {
      const values = columns[field];
      if (values.nulls[row] === 1 && !style.writesNulls) continue;
      const key = keys[field];
      // Whole words are quicker to copy than the key's last few bytes.
      out.size = out.append(key.bytes, 0, (key.size + 7) & ~7) + key.size;
      printValue(out, printers[field], values, row);
    }
    // The brace takes the place of the first key's comma.
    if (out.size === start) out.reserve(1);
    out.bytes.u8[start] = OPEN_BRACE;
    out.byte(CLOSE_BRACE);
  };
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

/** Copies as it checks, a word at a time. A word may run past the string, but not past its buffer. */
export function printQuoted(out: TextSink, from: Bytes, start: number, length: number): void {
  const { view } = from;
  const end = start + length;
  let to = out.reserve(length + 8);
  let target = out.bytes.view;
  target.setUint8(to++, QUOTE);
  for (let at = start; at < end; ) {
    if (at + 4 <= from.length) {
      const word = view.getInt32(at, true);
      const hits = specialBytes(word);
      const plain = Math.min(hits === 0 ? 4 : firstMarkedByte(hits), end - at);
      target.setInt32(to, word, true);
      at += plain;
      to += plain;
      if (hits === 0 || at === end) continue;
    }
    const spelling = SPELLINGS[view.getUint8(at++)];
    out.reserve(spelling.length);
    target = out.bytes.view;
    for (let index = 0; index < spelling.length; index++) target.setUint8(to++, spelling.charCodeAt(index));
  }
  target.setUint8(to, QUOTE);
  out.size = to + 1;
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
