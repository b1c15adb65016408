/** Between a DataFrame's rows and an apache-arrow Table, for `toArrow` and `createDataFrame`. */
import { Table } from "apache-arrow";
import { ColumnStore } from "../../data/batch.js";
import { batchesOfData, type Datum, dataOfBatch } from "../../data/datum.js";
import type { Field } from "../../data/types.js";
import { batchesFromArrow, fieldFromArrow } from "./from-arrow.js";
import { batchToArrow, schemaToArrow } from "./to-arrow.js";

export function toArrowTable(fields: readonly Field[], rows: readonly (readonly Datum[])[], timeZone?: string): Table {
  const schema = schemaToArrow(fields, timeZone);
  const types = fields.map((field) => field.type);
  const batches = Array.from(batchesOfData(types, rows), (batch) => batchToArrow(schema, batch));
  return new Table(schema, rows.length > 0 ? batches : [batchToArrow(schema, new ColumnStore(types))]);
}

/** A timestamp without a zone is taken as a time in `timeZone`. */
export function fromArrowTable(table: Table, timeZone?: string): { fields: Field[]; rows: Datum[][] } {
  const fields = table.schema.fields.map(fieldFromArrow);
  const rows: Datum[][] = [];
  for (const { data, numRows } of table.batches) {
    for (const batch of batchesFromArrow(data.children, numRows, timeZone)) dataOfBatch(batch, fields.length, rows);
  }
  return { fields, rows };
}
