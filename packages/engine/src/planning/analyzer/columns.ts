/** Select lists that keep most of a relation's columns as they are. */

import { analysisError } from "../../core/common/errors.js";
import { sameName } from "../../core/data/types.js";
import { alias, type NamedExpression } from "../../core/plan/expressions.js";
import { outputOf } from "../../core/plan/logical.js";
import { metadataOf } from "./file-metadata.js";
import { ambiguousSide, candidatesFor } from "./identity.js";
import { findColumn, quoted } from "./names.js";
import { type Environment, type Relation, relationOf } from "./relation.js";
import { Resolver } from "./resolver.js";
import { select } from "./select.js";
import { named, type Syntax } from "./syntax.js";

/** `df.col(name)`. The name is looked up now, and the result stays tied to this relation. */
export function boundColumn(relation: Relation, name: Syntax, environment: Environment): Syntax {
  if (name.kind === "Star" && name.qualifier.length === 0) return { ...name, origin: relation.plan };
  const match = name.kind === "Name" ? findColumn(relation, name.parts) : undefined;
  const ordinal = match ? outputOf(relation.plan).indexOf(match.attribute) : -1;
  if (ordinal >= 0 && match?.fields.length === 0) return { kind: "Bound", origin: relation.plan, ordinal };
  new Resolver(relation, environment).resolveAll([name]);
  return name;
}

/** Replaces the columns of these names, and appends the others. */
export function withColumns(
  input: Relation,
  added: readonly (readonly [string, Syntax])[],
  environment: Environment,
): Relation {
  const items: Syntax[] = [...outputOf(input.plan)];
  const seen = new Set<string>();
  for (const [name, value] of added) {
    if (seen.has(name.toLowerCase()))
      throw analysisError("COLUMN_ALREADY_EXISTS", `The column ${quoted(name)} is given twice.`);
    seen.add(name.toLowerCase());
    const places = input.columns.flatMap(({ attribute }, at) => (sameName(attribute.name, name) ? [at] : []));
    for (const place of places.length > 0 ? places : [items.length]) items[place] = named(value, name);
  }
  return select(input, { items }, environment);
}

function projected(input: Relation, columns: readonly NamedExpression[]): Relation {
  const output = outputOf(input.plan);
  if (columns.length === output.length && columns.every((column, at) => column === output[at])) return input;
  return {
    ...relationOf({ kind: "Project", columns, input: input.plan }, input),
    hidden: metadataOf(input),
    below: input,
  };
}

export function renameColumns(input: Relation, renames: readonly (readonly [from: string, to: string])[]): Relation {
  const columns = outputOf(input.plan).map((column) => {
    const name = renames.reduce((current, [from, to]) => (sameName(current, from) ? to : current), column.name);
    return name === column.name ? column : alias(column, name);
  });
  return projected(input, columns);
}

/** A string drops every column of that name. As on Spark, one that names no column is ignored. */
export function dropColumns(input: Relation, dropped: readonly (string | Syntax)[]): Relation {
  const ids = dropped.flatMap((column): number[] => {
    if (typeof column === "string")
      return outputOf(input.plan).flatMap(({ name, id }) => (sameName(name, column) ? id : []));
    if (column.kind === "Name") {
      const match = findColumn(input, column.parts);
      return match?.fields.length === 0 ? [match.attribute.id] : [];
    }
    const candidates = column.kind === "Bound" ? candidatesFor(column, input.plan, input.columns) : [];
    if (candidates.length > 1) throw ambiguousSide(candidates[0].name);
    return candidates.map(({ id }) => id);
  });
  return projected(
    input,
    outputOf(input.plan).filter(({ id }) => !ids.includes(id)),
  );
}
