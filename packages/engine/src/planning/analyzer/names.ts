/** Finds the column that a name refers to. Names are compared without regard to case. */

import { analysisError } from "../../core/common/errors.js";
import { nearestNames } from "../../core/common/nearest.js";
import { INT, quotedType, STRING, sameName } from "../../core/data/types.js";
import { type Attribute, type Expression, literal } from "../../core/plan/expressions.js";
import { type CallContext, call } from "../../expressions/functions/index.js";
import { toText } from "../../expressions/values/local-values.js";
import { metadataOf } from "./file-metadata.js";
import type { Relation, ScopeColumn } from "./relation.js";

export function quoted(...parts: readonly string[]): string {
  return parts.map((part) => `\`${part.replaceAll("`", "``")}\``).join(".");
}

function partsOf({ attribute, qualifier }: ScopeColumn): string[] {
  return qualifier === undefined ? [attribute.name] : [qualifier, attribute.name];
}

export function isFrom(column: ScopeColumn, qualifier: string): boolean {
  return column.qualifier !== undefined && sameName(column.qualifier, qualifier);
}

export interface Match {
  readonly attribute: Attribute;
  /** The rest of the name, which picks fields of a struct. */
  readonly fields: readonly string[];
}

function matchIn(columns: readonly ScopeColumn[], parts: readonly string[], skip: number): Match | undefined {
  const found = columns.filter(
    (column) => sameName(column.attribute.name, parts[skip]) && (skip === 0 || isFrom(column, parts[0])),
  );
  if (found.length === 0) return undefined;
  if (found.some(({ attribute }) => attribute.id !== found[0].attribute.id)) {
    const choices = found.map((column) => quoted(...partsOf(column))).join(", ");
    const reason = `Reference ${quoted(...parts)} is ambiguous, could be: [${choices}].`;
    throw analysisError("AMBIGUOUS_REFERENCE", reason, "Qualify it with its table's alias, or rename one of them.");
  }
  return { attribute: found[0].attribute, fields: parts.slice(skip + 1) };
}

/** `a.b` is table a's column b if there is one, and otherwise column a's field b. */
export function findColumn(relation: Relation, parts: readonly string[]): Match | undefined {
  const { columns, hidden } = relation;
  const qualified = parts.length > 1 ? (matchIn(columns, parts, 1) ?? matchIn(hidden, parts, 1)) : undefined;
  return qualified ?? matchIn(columns, parts, 0) ?? matchIn(metadataOf(relation), parts, 0);
}

export function unresolvedColumn(parts: readonly string[], columns: readonly ScopeColumn[], hint?: string): Error {
  const spellings = new Map(
    columns.map((column) => {
      const spelling = parts.length > 1 ? partsOf(column) : [column.attribute.name];
      return [spelling.join("."), quoted(...spelling)];
    }),
  );
  const nearest = nearestNames(parts.join("."), spellings.keys()).map((name) => spellings.get(name));
  const reason = `A column with name ${quoted(...parts)} cannot be resolved.`;
  if (nearest.length === 0) return analysisError("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", reason, hint);
  const suggestion = `${reason} Did you mean one of the following? [${nearest.join(", ")}].`;
  return analysisError("UNRESOLVED_COLUMN.WITH_SUGGESTION", suggestion, hint);
}

/** The columns with exactly this name, dots and all. */
export function columnsNamed({ columns }: Relation, name: string): Attribute[] {
  toText(name, "A column's name");
  const found = columns.filter(({ attribute }) => sameName(attribute.name, name));
  if (found.length === 0) throw unresolvedColumn([name], columns);
  return found.map(({ attribute }) => attribute);
}

/** `value.key` or `value[key]`. */
export function extract(value: Expression, key: Expression, context?: CallContext): Expression {
  const { type } = value;
  const ofStructs = type.kind === "array" && type.element.kind === "struct" && key.type.kind === "string";
  if (ofStructs) return call("get_field", [value, key]);
  if (type.kind === "array" || type.kind === "map") return call("get_item", [value, key], context);
  if (type.kind !== "struct") {
    const reason = `Can't extract a value from a ${quotedType(type)}. Only a struct, an array or a map has parts.`;
    throw analysisError("INVALID_EXTRACT_BASE_FIELD_TYPE", reason);
  }
  if (key.kind !== "Literal" || typeof key.value !== "string") {
    throw analysisError("INVALID_EXTRACT_FIELD_TYPE", "A struct's field is chosen by a constant name.");
  }
  const name = key.value;
  const ordinals = type.fields.flatMap((field, ordinal) => (sameName(field.name, name) ? [ordinal] : []));
  if (ordinals.length === 1) return call("get_field", [value, literal(ordinals[0], INT)]);
  if (ordinals.length > 1) {
    throw analysisError("AMBIGUOUS_REFERENCE_TO_FIELDS", `The struct has ${ordinals.length} fields ${quoted(name)}.`);
  }
  const names = type.fields.map((field) => quoted(field.name)).join(", ");
  throw analysisError("FIELD_NOT_FOUND", `No such struct field ${quoted(name)} in ${names}.`);
}

export function extractFields(value: Expression, fields: readonly string[]): Expression {
  return fields.reduce((inner, field) => extract(inner, literal(field, STRING)), value);
}

export function columnAt<Column>(columns: readonly Column[], position: number, clause: "GROUP" | "ORDER"): Column {
  if (position >= 1 && position <= columns.length) return columns[position - 1];
  const reason = `${clause} BY position ${position} is not in the select list, which has ${columns.length} columns.`;
  throw analysisError(`${clause}_BY_POS_OUT_OF_RANGE`, reason);
}
