/**
 * The hidden column `_metadata` of a file source. A scan gives each of its fields as a column of its own, so that those
 * which a query does not use are pruned like any other.
 */
import { type DataType, type Field, LONG, STRING, TIMESTAMP } from "../data/types.js";

export const METADATA = "_metadata";

const FILE_FACTS = {
  file_path: STRING,
  file_name: STRING,
  file_size: LONG,
  file_block_start: LONG,
  file_block_length: LONG,
  file_modification_time: TIMESTAMP,
} satisfies Record<string, DataType>;

export type FileFact = keyof typeof FILE_FACTS;

export function metadataFields(format: string): Field[] {
  const types = { ...FILE_FACTS, ...(format === "parquet" && { row_index: LONG }) };
  return Object.entries(types).map(([name, type]) => ({ name, type, nullable: false }));
}

/** The name of a field among a scan's columns. */
export function scannedName(field: string): string {
  return `${METADATA}.${field}`;
}

export const ROW_INDEX = scannedName("row_index");

/** The field that a scan's column stands for, if any. */
export function metadataFieldOf(column: string): string | undefined {
  return column.startsWith(scannedName("")) ? column.slice(scannedName("").length) : undefined;
}
