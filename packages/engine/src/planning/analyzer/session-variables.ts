/** A session variable stands for the value that it has when a query is resolved. */
import type { Datum } from "../../core/data/datum.js";
import { type DataType, sameName, typeName } from "../../core/data/types.js";
import { type Expression, literal } from "../../core/plan/expressions.js";
import { columnName, writtenAs } from "../../expressions/functions/print.js";
import { extractFields } from "./names.js";
import type { Environment, SessionVariable } from "./relation.js";

const SCHEMA = ["system", "session"];

/** Whether `qualifier` is nothing, `session` or `system.session`. */
export function isSessionSchema(qualifier: readonly string[]): boolean {
  return qualifier.every((part, at) => sameName(part, SCHEMA.at(at - qualifier.length) ?? ""));
}

/** A name is a variable's, perhaps after its schema, and perhaps before the fields of a struct. */
export function findVariable(parts: readonly string[], environment: Environment): Expression | undefined {
  for (let at = Math.min(SCHEMA.length, parts.length - 1); at >= 0; at--) {
    const variable = isSessionSchema(parts.slice(0, at)) && environment.variable(parts[at]);
    if (variable) return extractFields(referenceTo(variable), parts.slice(at + 1));
  }
  return undefined;
}

function referenceTo({ name, type, value }: SessionVariable): Expression {
  const constant = { ...literal(value, type), nullable: true };
  const described = { ...constant, text: `${[...SCHEMA, name.toLowerCase()].join(".")}=${sqlText(value, type)}` };
  return writtenAs(constant, "variablereference", [described]);
}

const SUFFIXES: Partial<Record<DataType["kind"], string>> = {
  byte: "Y",
  short: "S",
  long: "L",
  double: "D",
  decimal: "BD",
};

/** A value as Spark writes it into the name of a column that is computed from its variable. */
function sqlText(value: Datum, type: DataType): string {
  if (value === null && type.kind !== "null") return `CAST(NULL AS ${typeName(type).toUpperCase()})`;
  if (type.kind === "array") return `ARRAY(${(value as Datum[]).map((one) => sqlText(one, type.element)).join(", ")})`;
  const text = columnName(literal(value, type));
  return type.kind === "string" ? `'${text.replace(/['\\]/g, "\\$&")}'` : text + (SUFFIXES[type.kind] ?? "");
}
