/** What happens on the driver when a reader is called. */
import { analysisError } from "../../core/common/errors.js";
import { absolutePath } from "../../core/common/paths.js";
import type { Settings } from "../../core/config/settings.js";
import { arrayOf, type DataType, type Field, mapOf, sameName, structOf } from "../../core/data/types.js";
import type { FileOptions, FileSource } from "../../core/plan/files.js";
import { option, parseMode } from "../../expressions/functions/notation/options.js";
import { FAULT_OPTIONS } from "../faulty-files.js";
import type { RunInference } from "../format.js";
import { checkDistinctNames } from "../names.js";
import { checkedOptions, withSettings } from "../options.js";
import { loadFileFormat } from "../registry.js";
import { LINE_END } from "../text/sink.js";
import { expandPaths, LISTING_OPTIONS, listFiles } from "./listing.js";
import { discoverPartitions } from "./partitions.js";

export async function resolveSource(
  formatName: string,
  paths: readonly string[],
  given: FileOptions,
  schema: readonly Field[] | undefined,
  settings: Settings,
  runInference: RunInference,
): Promise<FileSource> {
  const name = formatName.toLowerCase();
  const format = await loadFileFormat(name);
  const known = [...LISTING_OPTIONS, ...FAULT_OPTIONS, ...format.readOptions];
  const options = withSettings(checkedOptions(given, known, "reading", name), settings, "reading", name);
  option(options, "lineSep", LINE_END);
  parseMode(options);
  if (schema) checkDistinctNames(schema);
  const found = expandPaths(paths);
  const { files, fields: folderFields } = discoverPartitions(
    listFiles(found, options, settings),
    found,
    options,
    schema,
    settings,
  );
  if (!schema && files.length === 0) {
    const reason = `Unable to infer schema for ${name}: there are no files in ${paths.join(", ") || "an empty list of paths"}.`;
    throw analysisError("UNABLE_TO_INFER_SCHEMA", reason, "Check the path, or give a schema.");
  }
  const isStored = (field: Field): boolean => !folderFields.some((other) => sameName(other.name, field.name));
  const listed: FileSource = { format: name, roots: paths.map(absolutePath), files, schema: [], options };
  const resolved = await format.resolve(listed, schema?.filter(isStored), settings, runInference);
  // Where a file repeats a folder's column, the folder's value is used.
  const fields = [...resolved.schema.filter(isStored), ...folderFields].map(nullableField);
  checkDistinctNames(fields);
  return { ...listed, schema: fields, options: resolved.options, partitionColumns: folderFields.length };
}

/** Nothing makes a file keep a schema's promise that a value is never null. */
export function nullableField({ name, type }: Field): Field {
  return { name, type: nullableType(type), nullable: true };
}

function nullableType(type: DataType): DataType {
  if (type.kind === "array") return arrayOf(nullableType(type.element));
  if (type.kind === "map") return mapOf(nullableType(type.key), nullableType(type.value));
  return type.kind === "struct" ? structOf(type.fields.map(nullableField)) : type;
}
