/** Select lists, with or without grouping. One list can turn into an aggregate, windows, joins and a projection. */

import { analysisError } from "../../core/common/errors.js";
import { sameName } from "../../core/data/types.js";
import { unaliased } from "../../core/plan/equivalence.js";
import {
  type Attribute,
  alias,
  type Expression,
  type NamedExpression,
  referencesOf,
  someExpression,
  toAttribute,
} from "../../core/plan/expressions.js";
import { type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import { columnName } from "../../expressions/functions/print.js";
import { givenName } from "./calls.js";
import { forbid, type GeneratorCall, isAggregate, isGenerator, needsOperator } from "./deferred.js";
import { metadataOf } from "./file-metadata.js";
import { generate, generatedColumns } from "./generators.js";
import { aggregateColumns, type Grouping } from "./grouping/aggregates.js";
import { columnAt, quoted } from "./names.js";
import { type Environment, type Relation, relationOf } from "./relation.js";
import { Resolver } from "./resolver.js";
import { filter } from "./rows.js";
import { supplyHidden } from "./subqueries/reach.js";
import { extractSubqueries } from "./subqueries/subqueries.js";
import type { GroupingSyntax, Syntax } from "./syntax.js";
import { extractTimeWindow } from "./windows/time-windows.js";
import { extractWindows } from "./windows/windows.js";

/** A select list, resolved. A generator is one column until its operator is built, and then those of `generated`. */
interface SelectList {
  readonly columns: readonly NamedExpression[];
  readonly generated: ReadonlyMap<number, readonly Attribute[]>;
}

/** `passes` says that the value is a column of the input. Any other needs an id of its own. */
function nameColumn(syntax: Syntax, value: Expression, passes: boolean): NamedExpression {
  if (syntax.kind === "Star") return value as NamedExpression;
  const name = givenName(syntax, value) ?? columnName(value);
  if (syntax.kind === "Named" || syntax.kind === "Apply" || !passes || value.kind !== "Attribute")
    return alias(value, name);
  return name === value.name ? value : { ...value, name };
}

function resolveList(input: Relation, items: readonly Syntax[], environment: Environment): SelectList {
  const columns: NamedExpression[] = [];
  const generated = new Map<number, Attribute[]>();
  const aliasNamed = (name: string): Expression | undefined => {
    const found = columns.filter((one) => one.kind === "Alias" && !generated.has(one.id) && sameName(one.name, name));
    if (found.length < 2) return found[0] && toAttribute(found[0]);
    throw analysisError("AMBIGUOUS_LATERAL_COLUMN_ALIAS", `The select list defines ${quoted(name)} more than once.`);
  };
  const own = new Set([...input.columns, ...input.hidden].map(({ attribute }) => attribute.id));
  const resolver = new Resolver(input, environment, { aliasNamed });
  for (const item of items) {
    for (const value of resolver.resolveAll([item])) {
      const names = item.kind === "Named" ? item.names : [];
      const column = nameColumn(item, value, value.kind === "Attribute" && own.has(value.id));
      if (isGenerator(value)) generated.set(column.id, generatedColumns(value, names));
      else if (names.length > 1)
        throw analysisError("MULTI_ALIAS_WITHOUT_GENERATOR", "Only a generator takes several names.");
      else if (value.kind !== "Attribute")
        forbid([value], ["generator"], "An expression", "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS");
      columns.push(column);
    }
  }
  return { columns, generated };
}

/** Builds the operators that the columns need, and the projection over them. */
function project(input: LogicalPlan, { columns, generated }: SelectList): LogicalPlan {
  const computed = columns.filter((column) => column.kind === "Alias");
  const used = referencesOf(computed);
  // An alias that a later column uses is computed one projection earlier, so that rand() is drawn once.
  const early = computed.find(({ id }) => used.has(id));
  if (early) {
    const below = project(input, { columns: [...outputOf(input), early], generated });
    return project(below, { columns: columns.map((one) => (one === early ? toAttribute(one) : one)), generated });
  }
  forbid(computed, ["grouping"], "The select list", "UNSUPPORTED_GROUPING_EXPRESSION");
  if (!computed.some(needsOperator)) return { kind: "Project", columns, input };
  const joined = extractSubqueries(input, columns);
  const windowed = extractWindows(joined.plan, joined.expressions);
  let { plan } = windowed;
  const final = (windowed.expressions as NamedExpression[]).flatMap((column) => {
    const made = generated.get(column.id);
    if (made) plan = generate(plan, unaliased(column) as GeneratorCall, made);
    return made ?? column;
  });
  return { kind: "Project", columns: final, input: plan };
}

/** The keys of GROUP BY. In SQL a key may be a position in the select list, or one of its aliases. */
function resolveGrouping(
  syntax: GroupingSyntax,
  columns: readonly NamedExpression[],
  input: Relation,
  environment: Environment,
): Grouping {
  if (syntax.all) {
    const keys = columns
      .map(unaliased)
      .filter((key) => !someExpression(key, isAggregate) && referencesOf([key]).size > 0);
    return { keys };
  }
  const aliasNamed = (name: string): Expression | undefined => {
    const found = columns.find((column) => sameName(column.name, name));
    return found && unaliased(found);
  };
  const resolver = new Resolver(input, environment, { aliasNamed });
  const keys = syntax.keys.map((key) =>
    key.kind === "Position" ? unaliased(columnAt(columns, key.position, "GROUP")) : resolver.resolve(key),
  );
  return { keys, sets: syntax.sets };
}

export interface Selection {
  readonly items: readonly Syntax[];
  readonly grouping?: GroupingSyntax;
  readonly having?: Syntax;
  /** `groupBy(...).agg(...)`: the keys are selected too, before the items. */
  readonly selectsKeys?: boolean;
}

export function select(input: Relation, selection: Selection, environment: Environment): Relation {
  const windowed = extractTimeWindow(input, selection, environment);
  if (windowed) return select(...windowed, environment);
  const { items, grouping, having, selectsKeys } = selection;
  // Resolved once for both uses, since each resolution of rand() draws a new seed.
  const keyColumns = selectsKeys && grouping ? resolveList(input, grouping.keys, environment).columns : [];
  const own = resolveList(input, items, environment);
  const list = { ...own, columns: [...keyColumns, ...own.columns] };
  if (!grouping && !having && !list.columns.some((column) => someExpression(column, isAggregate))) {
    const plan = project(supplyHidden(input, list.columns), list);
    return { ...relationOf(plan, input), hidden: metadataOf(input), below: input };
  }
  const wanted = list.columns;
  const resolved = selectsKeys
    ? { keys: wanted.slice(0, keyColumns.length).map(unaliased), sets: grouping?.sets }
    : resolveGrouping(grouping ?? { keys: [] }, wanted, input, environment);
  const { plan, columns } = aggregateColumns(supplyHidden(input, [...wanted, ...resolved.keys]), resolved, wanted);
  let grouped: Relation = { ...relationOf(plan, input), below: input, aggregated: true };
  if (having) grouped = filter(grouped, having, environment, "HAVING");
  const finished = columns.length === plan.columns.length && columns.every((column) => column.kind === "Attribute");
  if (finished) return grouped;
  return { ...relationOf(project(grouped.plan, { ...list, columns }), input), below: grouped };
}
