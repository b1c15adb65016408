/** Resolves a SQL query, clause by clause, with the same steps that DataFrame methods take. */

import { analysisError } from "../../core/common/errors.js";
import { warnOnce } from "../../core/common/log.js";
import { isNumeric, LONG } from "../../core/data/types.js";
import type { JoinStrategyHint } from "../../core/plan/logical.js";
import { cast, functionKind } from "../../expressions/functions/index.js";
import { wholeOf } from "./constants.js";
import { isGenerator } from "./deferred.js";
import { generate, generatedColumns } from "./generators.js";
import { pivotByTheRest } from "./grouping/pivot.js";
import { unpivot } from "./grouping/unpivot.js";
import { applyHint, strategyOf, withStrategy } from "./hints.js";
import { withFreshIds } from "./identity.js";
import { joinOn, joinUsing } from "./joins.js";
import { queryRecursion } from "./limits.js";
import { quoted } from "./names.js";
import { endingAfter, recursiveTable, withName } from "./recursion.js";
import { type Environment, type Relation, relationOf } from "./relation.js";
import { Resolver } from "./resolver.js";
import { checkRowCount, distinct, filter, limit, offset, repartition, sample, sort } from "./rows.js";
import { select } from "./select.js";
import { setOperation } from "./sets.js";
import { aliased, enclosed, oneRow, range, renamed, values } from "./sources.js";
import { lateralJoin } from "./subqueries/lateral.js";
import type { ApplySyntax, ArrangedQuery, CommonTable, JoinQuery, Query, SelectQuery, Syntax } from "./syntax.js";

/** The join hints of the enclosing SELECT, by table name in lower case. `used` collects those that found their table. */
interface TableHints {
  readonly strategies: ReadonlyMap<string, JoinStrategyHint>;
  readonly used: Set<string>;
}

export function resolveQuery(query: Query, environment: Environment, hints?: TableHints): Relation {
  return queryRecursion.within(() => resolveNode(query, environment, hints));
}

function resolveNode(query: Query, environment: Environment, hints?: TableHints): Relation {
  const resolve = (input: Query): Relation => resolveQuery(input, environment, hints);
  switch (query.kind) {
    case "Select":
      return resolveSelect(query, environment, hints);
    case "Arranged":
      return arrange(resolve(query.input), query, environment);
    case "Table": {
      const table = environment.table(query.name);
      // A subquery's columns must differ from those of the same table in the query around it.
      return named(environment.outer ? withFreshIds(table) : table, query.name.split(".").at(-1), hints);
    }
    case "Frame":
      return query.resolve(environment);
    case "File":
      return environment.file(query);
    case "Values":
      return resolveValues(query.rows, undefined, environment);
    case "TableFunction":
      return tableFunction(query.call, environment);
    case "Aliased": {
      const { input, columns } = query;
      if (input.kind === "Values") return named(resolveValues(input.rows, columns, environment), query.name, hints);
      const resolved = resolveQuery(input, environment);
      const inner = input.kind === "Table" || input.kind === "File" ? resolved : enclosed(resolved);
      return named(columns ? renamed(inner, columns) : inner, query.name, hints);
    }
    case "Sampled":
      return sample(resolve(query.input), query.fraction, false, query.seed);
    case "Pivot":
      return pivotByTheRest(resolve(query.input), query, environment);
    case "Unpivot":
      return unpivot(resolve(query.input), query, environment);
    case "Join": {
      if (query.lateral) return lateral(resolve(query.left), query, environment);
      const [left, right] = [resolve(query.left), resolve(query.right)];
      if (query.using) return joinUsing(left, right, query.joinType, query.using, environment);
      return joinOn(left, right, query.joinType, query.on, environment);
    }
    case "LateralView":
      return lateralView(resolve(query.input), query, environment);
    case "Set":
      return setOperation(query.operator, query.all, query.inputs.map(resolve), environment);
    case "With":
      return resolveQuery(query.body, query.tables.reduce(withTable, environment));
  }
}

function withTable(environment: Environment, table: CommonTable): Environment {
  const { name, columns, query, recursion } = table;
  const plain: Query = columns ? { kind: "Aliased", input: query, columns } : query;
  const relation = (recursion && recursiveTable(table, environment)) ?? resolveQuery(plain, environment);
  return withName(environment, name, () => enclosed(relation));
}

/** A generator needs no join: it runs on each row of the left side. */
function lateral(left: Relation, join: JoinQuery, environment: Environment): Relation {
  const {
    input,
    name,
    columns = [],
  } = join.right.kind === "Aliased" ? join.right : { input: join.right, name: undefined };
  if (
    input.kind !== "TableFunction" ||
    functionKind(input.call.name) !== "generator" ||
    (join.on && join.joinType === "LeftOuter")
  )
    return lateralJoin(left, join, environment);
  const view = {
    kind: "LateralView",
    input,
    call: input.call,
    outer: join.joinType === "LeftOuter",
    name,
    columns,
  } as const;
  const generated = lateralView(left, view, environment);
  return join.on ? filter(generated, join.on, environment, "WHERE") : generated;
}

function named(relation: Relation, name: string | undefined, hints?: TableHints): Relation {
  const key = name?.toLowerCase() ?? "";
  const strategy = hints?.strategies.get(key);
  if (!strategy) return aliased(relation, name);
  hints?.used.add(key);
  return withStrategy(aliased(relation, name), strategy);
}

function resolveSelect(query: SelectQuery, around: Environment, inherited?: TableHints): Relation {
  const environment = { ...around, windows: query.windows };
  const own = new Map<string, JoinStrategyHint>();
  const general = query.hints.filter((hint) => {
    const strategy = strategyOf(hint);
    for (const table of hint.args) if (strategy) own.set(tableNameIn(table).toLowerCase(), strategy);
    return !strategy || hint.args.length === 0;
  });
  const hints = { strategies: new Map([...(inherited?.strategies ?? []), ...own]), used: inherited?.used ?? new Set() };
  let relation = query.from ? resolveQuery(query.from, environment, hints) : oneRow();
  for (const table of own.keys()) {
    if (!hints.used.has(table)) warnOnce(`Could not find relation '${table}' specified in a join hint.`);
  }
  if (query.where) relation = filter(relation, query.where, environment, "WHERE");
  relation = select(relation, query, environment);
  if (query.distinct) relation = distinct(relation);
  return general.reduceRight((input, hint) => applyHint(input, hint, environment), relation);
}

function tableNameIn(syntax: Syntax): string {
  if (syntax.kind === "Name") return syntax.parts.join(".");
  if (syntax.kind === "Literal" && typeof syntax.value === "string") return syntax.value;
  throw analysisError("INVALID_HINT_PARAMETER", "A join hint takes the names or aliases of tables.");
}

function arrange(input: Relation, query: ArrangedQuery, environment: Environment): Relation {
  const everyColumn = (key: Syntax): Syntax[] => {
    const value = key.kind === "Ordered" ? key.value : key;
    if (value.kind !== "Star") return [key];
    const positions = input.columns.map((_, index): Syntax => ({ kind: "Position", position: index + 1 }));
    return positions.map((position) => (key.kind === "Ordered" ? { ...key, value: position } : position));
  };
  let relation = sort(input, query.orderBy.flatMap(everyColumn), true, environment);
  if (query.distributeBy.length > 0)
    relation = repartition(relation, { by: "hash", keys: query.distributeBy }, environment);
  relation = sort(relation, query.sortBy.flatMap(everyColumn), false, environment);
  const [taken, skipped] = [query.limit, query.offset].map((syntax) => {
    const rows = syntax && new Resolver(relation, environment).resolve(syntax);
    return rows && checkRowCount(wholeOf(rows, "LIMIT or OFFSET", "INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE"));
  });
  if (taken !== undefined) {
    const rows = taken + (skipped ?? 0);
    relation = limit({ ...relation, plan: endingAfter(relation.plan, rows) }, rows);
  }
  return skipped ? offset(relation, skipped) : relation;
}

function resolveValues(
  rows: readonly (readonly Syntax[])[],
  columns: readonly string[] | undefined,
  environment: Environment,
): Relation {
  const resolver = new Resolver(oneRow(), environment);
  const names = columns ?? rows[0].map((cell, index) => (cell.kind === "Named" ? cell.names[0] : `col${index + 1}`));
  return values(
    rows.map((row) => row.map((cell) => resolver.resolve(cell))),
    names,
    environment,
  );
}

function tableFunction(call: ApplySyntax, environment: Environment): Relation {
  if (functionKind(call.name.toLowerCase()) === "generator") return select(oneRow(), { items: [call] }, environment);
  if (call.name.toLowerCase() !== "range") {
    const reason = `There is no table function ${quoted(call.name)}. There are range, and the generators such as explode.`;
    throw analysisError("UNRESOLVABLE_TABLE_VALUED_FUNCTION", reason);
  }
  const args = new Resolver(oneRow(), environment).resolveAll(call.args);
  return range(
    args.map((argument) =>
      wholeOf(
        isNumeric(argument.type) || argument.type.kind === "string" ? cast(argument, LONG) : argument,
        "range",
        "UNEXPECTED_INPUT_TYPE",
      ),
    ),
  );
}

function lateralView(input: Relation, view: Query & { kind: "LateralView" }, environment: Environment): Relation {
  const resolved = new Resolver(input, environment).resolve(view.call);
  if (!isGenerator(resolved)) {
    const reason = `LATERAL VIEW takes a generator such as explode, not ${view.call.name}.`;
    throw analysisError("UNSUPPORTED_GENERATOR.NOT_GENERATOR", reason);
  }
  const generator = { ...resolved, outer: view.outer || resolved.outer };
  const generated = generatedColumns(generator, view.columns);
  const columns = [...input.columns, ...generated.map((attribute) => ({ attribute, qualifier: view.name }))];
  return { ...relationOf(generate(input.plan, generator, generated)), columns, hidden: input.hidden };
}
