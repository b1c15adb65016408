/** Writes CSV as Spark does, except that no space is trimmed from a value unless the options ask. */

import type { Settings } from "../../core/config/settings.js";
import { columnsOf } from "../../core/data/batch.js";
import { Slice } from "../../core/data/bytes.js";
import type { Field } from "../../core/data/types.js";
import type { FileOptions } from "../../core/plan/files.js";
import { csvDialect, NONE } from "../../expressions/functions/notation/csv/dialect.js";
import { fieldPrinter, valuePrinter, withoutFormulas } from "../../expressions/functions/notation/csv/print.js";
import { textDialect } from "../../expressions/functions/notation/dialect.js";
import { flagOption } from "../../expressions/functions/notation/options.js";
import { type Printer, textPrinter } from "../../expressions/functions/notation/print.js";
import { TextSink } from "../../expressions/functions/notation/sink.js";
import type { BatchWriter } from "../format.js";
import { lineEnder, textWriter } from "../text/sink.js";
import type { OutputFile } from "../writing/output-file.js";

export function csvWriter(
  file: OutputFile,
  schema: readonly Field[],
  options: FileOptions,
  settings: Settings,
): BatchWriter {
  const { separator: separatorBytes, header, nullValue } = csvDialect(options);
  const separator = Slice.of(new Uint8Array(separatorBytes)).bytes;
  const onlyByte = separator.length === 1 ? separatorBytes[0] : NONE;
  const printSeparator = (out: TextSink): unknown =>
    onlyByte !== NONE ? out.byte(onlyByte) : out.append(separator, 0, separator.length);
  const nullText = Slice.of(new Uint8Array(nullValue)).bytes;
  const printField = fieldPrinter(options);
  const printText = flagOption(options, "escapeFormulas") ? withoutFormulas(printField) : printField;
  const quotesAll = flagOption(options, "quoteAll");
  const dialect = textDialect(options, settings, "utf8");
  const printers = schema.map(({ type }): Printer => {
    if (type.kind === "string") {
      return (out, { bytes, words }, row) => printText(out, bytes, words[2 * row + 1], words[2 * row]);
    }
    return valuePrinter(type, textPrinter(type, dialect), options, dialect);
  });
  // A lone null would make a blank line, which every reader skips.
  const printsNulls = nullValue.length > 0 || quotesAll || schema.length === 1;

  const start = new TextSink();
  if (header) {
    for (const [ordinal, field] of schema.entries()) {
      const name = Slice.of(field.name);
      if (ordinal > 0) printSeparator(start);
      printText(start, name.bytes, 0, name.length);
    }
    lineEnder(options)(start);
  }
  return textWriter(
    file,
    options,
    (batch) => {
      const columns = columnsOf(batch, schema.length);
      return (out, row) => {
        for (let ordinal = 0; ordinal < columns.length; ordinal++) {
          if (ordinal > 0) printSeparator(out);
          if (columns[ordinal].nulls[row] === 0) printers[ordinal](out, columns[ordinal], row);
          else if (printsNulls) printField(out, nullText, 0, nullText.length);
        }
      };
    },
    start,
  );
}
