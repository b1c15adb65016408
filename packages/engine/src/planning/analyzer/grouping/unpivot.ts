/** Turns columns into rows. As on Spark it is an Expand, which gives each row once for each group of columns. */
import { analysisError } from "../../../core/common/errors.js";
import { type DataType, NULL, quotedType, STRING } from "../../../core/data/types.js";
import {
  type Attribute,
  type Expression,
  literal,
  newAttribute,
  referencesOf,
} from "../../../core/plan/expressions.js";
import { outputOf } from "../../../core/plan/logical.js";
import { filtered } from "../../../core/plan/predicates.js";
import { call, cast, widerType } from "../../../expressions/functions/index.js";
import { quoted } from "../names.js";
import { type Environment, type Relation, relationOf } from "../relation.js";
import { Resolver } from "../resolver.js";
import { select } from "../select.js";
import type { Syntax, UnpivotSyntax } from "../syntax.js";

/** Unlike an array's elements, these never turn from text into numbers. */
function sharedType(values: readonly Attribute[]): DataType {
  return values.reduce<DataType>((held, { name, type }) => {
    const mixesText =
      held.kind !== "null" && type.kind !== "null" && (held.kind === "string") !== (type.kind === "string");
    const wider = mixesText ? undefined : widerType(held, type);
    if (wider) return wider;
    const reason = `The values to unpivot must share a type, but ${quoted(name)} is ${quotedType(type)} and those before it are ${quotedType(held)}.`;
    throw analysisError("UNPIVOT_VALUE_DATA_TYPE_MISMATCH", reason, "Cast them to one type.");
  }, NULL);
}

export function unpivot(input: Relation, syntax: UnpivotSyntax, environment: Environment): Relation {
  const { labelName, valueNames } = syntax;
  const resolver = new Resolver(input, environment);
  const allBut = (others: readonly Syntax[]): Attribute[] => {
    const read = referencesOf(resolver.resolveAll(others));
    return outputOf(input.plan).filter(({ id }) => !read.has(id));
  };
  const groups = syntax.groups ?? allBut(syntax.ids ?? []).map((column) => ({ columns: [column], name: undefined }));
  if (groups.length === 0) throw analysisError("UNPIVOT_REQUIRES_VALUE_COLUMNS", "There is no column to unpivot.");
  if (groups.some(({ columns }) => columns.length !== valueNames.length)) {
    throw analysisError("UNPIVOT_VALUE_SIZE_MISMATCH", `Each group to unpivot must have ${valueNames.length} columns.`);
  }
  const turned = groups.flatMap(({ columns }) => columns);
  const { plan } = select(input, { items: [...(syntax.ids ?? allBut(turned)), ...turned] }, environment);
  const [ids, cells] = [outputOf(plan).slice(0, -turned.length), outputOf(plan).slice(-turned.length)];
  const values = valueNames.map((name, at) => {
    const sources = cells.filter((_, index) => index % valueNames.length === at);
    return newAttribute(
      name,
      sharedType(sources),
      sources.some(({ nullable }) => nullable),
    );
  });
  const projections = groups.map(({ name }, index): Expression[] => {
    const own = cells.slice(index * values.length, (index + 1) * values.length);
    const label = literal(name ?? own.map((cell) => cell.name).join("_"), STRING);
    return [...ids, label, ...own.map((cell, at) => cast(cell, values[at].type, environment))];
  });
  const output = [
    ...ids.map(({ name, type, nullable }) => newAttribute(name, type, nullable)),
    newAttribute(labelName, STRING, false),
    ...values,
  ];
  const present = values.map((value) => call("isnotnull", [value])).reduce((any, test) => call("or", [any, test]));
  return relationOf(
    filtered(
      { kind: "Expand", projections, output, keepsOrder: true, input: plan },
      syntax.dropsNulls ? [present] : [],
    ),
  );
}
