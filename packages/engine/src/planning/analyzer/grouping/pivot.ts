/** A pivot: a column of each aggregate for each value of one key. */
import { analysisError } from "../../../core/common/errors.js";
import type { Datum } from "../../../core/data/datum.js";
import { arrayOf, type DataType, INT, quotedType } from "../../../core/data/types.js";
import { type Attribute, type Literal, literal, referencesOf, someExpression } from "../../../core/plan/expressions.js";
import { outputOf } from "../../../core/plan/logical.js";
import { fitsPivotFirst } from "../../../expressions/functions/aggregate/pivot-first.js";
import { containsKind } from "../../../expressions/functions/cast/rules.js";
import { explicitCast, functionKind } from "../../../expressions/functions/index.js";
import { columnName } from "../../../expressions/functions/print.js";
import { formatDatum } from "../../../expressions/functions/text.js";
import { constantOf } from "../constants.js";
import { isAggregate } from "../deferred.js";
import type { Environment, Relation } from "../relation.js";
import { Resolver } from "../resolver.js";
import { select } from "../select.js";
import type { PivotSyntax } from "../syntax.js";
import { apply, type GroupingSyntax, named, type Syntax } from "../syntax.js";
/** SQL's PIVOT groups by every column that it does not read. */
export function pivotByTheRest(input: Relation, syntax: PivotSyntax, environment: Environment): Relation {
  const read = referencesOf(new Resolver(input, environment).resolveAll([syntax.column, ...syntax.aggregates]));
  return pivot(
    input,
    { ...syntax, grouping: { keys: outputOf(input.plan).filter(({ id }) => !read.has(id)) } },
    environment,
  );
}

export function pivot(
  input: Relation,
  { grouping, column, values, aggregates }: PivotSyntax & { readonly grouping: GroupingSyntax },
  environment: Environment,
): Relation {
  const resolver = new Resolver(input, environment);
  const { type } = resolver.resolve(column);
  if (containsKind(type, "map")) throw analysisError("INCOMPARABLE_PIVOT_COLUMN", "A pivot's column cannot hold maps.");
  const resolved = aggregates.map((one) => resolver.resolve(one));
  const plain = resolved.find((one) => !someExpression(one, isAggregate));
  if (plain)
    throw analysisError("_LEGACY_ERROR_TEMP_1006", `A pivot takes aggregates, and "${columnName(plain)}" is not one.`);

  const suffixes = aggregates.map((one, at) =>
    aggregates.length === 1 ? "" : `_${one.kind === "Named" ? one.names[0] : columnName(resolved[at])}`,
  );
  const headings = values.map(({ value, name }) => heading(value, name, type, resolver));
  const cells = (cell: (key: Literal, index: number, aggregate: number) => Syntax): Syntax[] =>
    headings.flatMap(({ key, name }, index) =>
      suffixes.map((suffix, at) => named(cell(key, index, at), name + suffix)),
    );

  if (grouping.sets || !resolved.every((one) => fitsPivotFirst(one.type))) {
    const items = cells((key, _, at) => restricted(aggregates[at], apply("<=>", column, key)));
    return select(input, { items, grouping, selectsKeys: true }, environment);
  }

  // The usual plan: aggregate with the column as one more key, and then gather each group's rows into arrays.
  const grouped = (
    below: Relation,
    keys: readonly Syntax[],
    items: readonly Syntax[],
  ): [Relation, readonly Attribute[]] => {
    const relation = select(below, { items, grouping: { keys }, selectsKeys: true }, environment);
    return [relation, outputOf(relation.plan)];
  };
  const [finer, columns] = grouped(input, [...grouping.keys, column], aggregates);
  const width = columns.length - aggregates.length - 1;
  const keys = literal(
    headings.map(({ key }): Datum => key.value),
    arrayOf(type),
  );
  const gathering = columns.slice(width + 1).map((value) => apply("pivotfirst", columns[width], value, keys));
  const [gathered, arrays] = grouped(finer, columns.slice(0, width), gathering);
  const items = cells((_, index, at) => ({ kind: "Extract", value: arrays[width + at], key: literal(index, INT) }));
  return select(gathered, { items: [...arrays.slice(0, width), ...items] }, environment);
}

function heading(
  syntax: Syntax,
  name: string | undefined,
  type: DataType,
  resolver: Resolver,
): { key: Literal; name: string } {
  const { environment } = resolver;
  const given = resolver.resolve(syntax);
  const value = constantOf(given, "A pivot", "NON_LITERAL_PIVOT_VALUES");
  let converted: ReturnType<typeof explicitCast>;
  try {
    converted = explicitCast(given, type, environment);
  } catch {
    const reason = `The pivot value "${columnName(given)}" does not fit the column's type, ${quotedType(type)}.`;
    throw analysisError("PIVOT_VALUE_DATA_TYPE_MISMATCH", reason);
  }
  const key = literal(constantOf(converted, "A pivot", "NON_LITERAL_PIVOT_VALUES"), type);
  return {
    key,
    name: name ?? (value === null ? "null" : formatDatum(value, given.type, environment.timeZone, "cast")),
  };
}

/** Restricts every aggregate function in the expression to the rows that pass the test. */
function restricted(syntax: Syntax, test: Syntax): Syntax {
  if (syntax.kind === "Named" || syntax.kind === "Cast") return { ...syntax, value: restricted(syntax.value, test) };
  if (syntax.kind !== "Apply") return syntax;
  const name = syntax.name.toLowerCase();
  if (functionKind(name) !== "aggregate") return { ...syntax, args: syntax.args.map((one) => restricted(one, test)) };
  const filtered = { ...syntax, filter: syntax.filter ? apply("and", syntax.filter, test) : test };
  // Spark hides the other rows as nulls, and so has these functions skip every null.
  return /^(first|last)(_value)?$/.test(name)
    ? { ...filtered, args: syntax.args.slice(0, 1), ignoreNulls: true }
    : filtered;
}
