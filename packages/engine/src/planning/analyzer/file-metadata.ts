/** `_metadata` is in no relation's output until a query names it. Then the scan is widened to supply it. */
import { STRING, sameName, structOf } from "../../core/data/types.js";
import { type Attribute, alias, literal, newAttribute } from "../../core/plan/expressions.js";
import { METADATA, metadataFields, scannedName } from "../../core/plan/file-metadata.js";
import type { FileSource } from "../../core/plan/files.js";
import type { FileRelation, LogicalPlan } from "../../core/plan/logical.js";
import { call } from "../../expressions/functions/index.js";
import type { Relation, ScopeColumn } from "./relation.js";

/** Undefined if the files have a column of that name themselves. */
export function metadataColumn({ schema, format }: FileSource): Attribute | undefined {
  if (schema.some(({ name }) => sameName(name.split(".")[0], METADATA))) return undefined;
  return newAttribute(METADATA, structOf(metadataFields(format)), false);
}

/** A projection or a table's alias passes these on. A view or a subquery does not. */
export function metadataOf({ hidden }: Relation): ScopeColumn[] {
  return hidden.filter(({ isMetadata }) => isMetadata);
}

export function withMetadata(files: FileRelation, { id }: Attribute): LogicalPlan {
  const fields = metadataFields(files.source.format);
  const scanned = fields.map(({ name, type }) => newAttribute(scannedName(name), type, false));
  const struct = call(
    "named_struct",
    fields.flatMap(({ name }, at) => [literal(name, STRING), scanned[at]]),
  );
  return {
    kind: "Project",
    columns: [...files.output, { ...alias(struct, METADATA), id }],
    input: { ...files, output: [...files.output, ...scanned] },
  };
}
