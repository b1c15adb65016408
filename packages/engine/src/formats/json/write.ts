/** Writes JSON lines, byte for byte as Spark does. */

import type { Settings } from "../../core/config/settings.js";
import { columnsOf } from "../../core/data/batch.js";
import type { Field } from "../../core/data/types.js";
import type { FileOptions } from "../../core/plan/files.js";
import { textDialect } from "../../expressions/functions/notation/dialect.js";
import { objectPrinter } from "../../expressions/functions/notation/json/print.js";
import { flagOption } from "../../expressions/functions/notation/options.js";
import type { BatchWriter } from "../format.js";
import { textWriter } from "../text/sink.js";
import type { OutputFile } from "../writing/output-file.js";

export function jsonWriter(
  file: OutputFile,
  schema: readonly Field[],
  options: FileOptions,
  settings: Settings,
): BatchWriter {
  const writesNulls = !flagOption(options, "ignoreNullFields", true);
  const printRecord = objectPrinter(schema, { dialect: textDialect(options, settings, "base64"), writesNulls });
  return textWriter(file, options, (batch) => {
    const columns = columnsOf(batch, schema.length);
    return (out, row) => printRecord(out, columns, row);
  });
}
