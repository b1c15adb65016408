/** Relations that transform others. Each is the DataFrame method that the client called. */

import { Column } from "../../api/column.js";
import { DataFrame, type JoinKind } from "../../api/dataframe.js";
import { GroupedData } from "../../api/grouped-data.js";
import { GROUPINGS, JOIN_TYPES, SET_OPERATORS } from "../../connect/declarations.js";
import { nameIn } from "../../connect/protocol.js";
import { leftOut } from "../../core/common/errors.js";
import { INT } from "../../core/data/types.js";
import { literal } from "../../core/plan/expressions.js";
import { containsKind } from "../../expressions/functions/cast/rules.js";
import { objectReader, type Value } from "../../expressions/values/results.js";
import { renameColumns, withColumns } from "../../planning/analyzer/columns.js";
import { setOperation } from "../../planning/analyzer/sets.js";
import { oneRow } from "../../planning/analyzer/sources.js";
import type { Syntax } from "../../planning/analyzer/syntax.js";
import { nameOf } from "../../planning/analyzer/syntax.js";
import { type Handlers, type LiteralMessage, type Operators, required } from "../messages.js";
import { fieldsOfType, typeFrom } from "../schemas.js";
import { columnOf, columnsOf, syntaxOf, syntaxOfAll } from "./expressions.js";
import { literalFrom } from "./literals.js";
import { mapWithPython } from "./python.js";
import type { Scope } from "./scope.js";

export function inputOf({ inputs }: Scope, side = 0): DataFrame {
  return required(inputs[side], "the input of an operator").frame;
}

function valueFrom<Given extends Value>(message: LiteralMessage | undefined): Given {
  const { value, type } = literalFrom(message);
  return objectReader([{ name: "value", type, nullable: true }])([value]).value as Given;
}

function grouped(
  { type, keys, sets, pivot }: Operators["aggregate"],
  scope: Scope,
): GroupedData | Promise<GroupedData> {
  const input = inputOf(scope);
  const grouping = nameIn(GROUPINGS, type, "kind of grouping");
  if (grouping === "pivot") {
    const { column, values } = required(pivot, "the column of a pivot");
    if (values.length === 0)
      return input.groupBy(columnsOf(keys, scope)).pivot(columnOf(column, scope), undefined, scope.options);
    return input.groupBy(columnsOf(keys, scope)).pivot(columnOf(column, scope), values.map(valueFrom));
  }
  if (grouping !== "sets") return input[grouping](columnsOf(keys, scope));
  const places = (items: typeof keys): number[] =>
    items.map((item) => {
      const at = keys.findIndex((key) => withoutOrigins(key) === withoutOrigins(item));
      return required(at < 0 ? undefined : at, "a column of a grouping set among its grouping columns");
    });
  return new GroupedData(input, { keys: syntaxOfAll(keys, scope), sets: sets.map(({ items }) => places(items)) });
}

/** An expression as text, without the place in the program at which it was written. */
function withoutOrigins(expression: object): string {
  return JSON.stringify(expression, (key, value) =>
    key === "common" ? undefined : typeof value === "bigint" ? `${value}` : value,
  );
}

/** As in SQL, a bare whole number in a sort is the position of a column. */
function byPosition(key: Syntax): Syntax {
  if (key.kind !== "Ordered" || key.value.kind !== "Literal" || key.value.type !== INT || key.value.value === null)
    return key;
  return { ...key, value: { kind: "Position", position: key.value.value as number } };
}

const refuse = (feature: string) => (): never => {
  throw leftOut(feature);
};

export const OPERATORS: Handlers<Operators, Scope, DataFrame | Promise<DataFrame>> = {
  project: ({ columns }, scope) =>
    (scope.inputs[0]?.frame ?? new DataFrame(scope.state, oneRow())).select(columnsOf(columns, scope)),
  filter: ({ condition }, scope) => inputOf(scope).filter(columnOf(condition, scope)),
  limit: ({ limit = 0 }, scope) => inputOf(scope).limit(limit),
  offset: ({ limit = 0 }, scope) => inputOf(scope).offset(limit),
  table: ({ name = "" }, scope) => inputOf(scope).alias(name),
  rename: ({ names }, scope) => inputOf(scope).toDF(names),
  drop: ({ columns, names }, scope) => inputOf(scope).drop(columnsOf(columns, scope), names),
  distinct: ({ names, all }, scope) => (all ? inputOf(scope).distinct() : inputOf(scope).dropDuplicates(names)),
  aggregate(message, scope) {
    const [groups, columns] = [grouped(message, scope), columnsOf(message.columns, scope)];
    return groups instanceof Promise ? groups.then((ready) => ready.agg(columns)) : groups.agg(columns);
  },
  summary: ({ names }, scope) => inputOf(scope).summary(names),
  describe: ({ names }, scope) => inputOf(scope).describe(names),
  repartition: ({ partitions = 0, shuffle }, scope) => inputOf(scope)[shuffle ? "repartition" : "coalesce"](partitions),
  unpivot: ({ ids, values, name = "", value = "" }, scope) =>
    inputOf(scope).unpivot(columnsOf(ids, scope), values ? columnsOf(values.items, scope) : null, name, value),

  join({ condition, type, using }, scope) {
    const how = nameIn(JOIN_TYPES, type, "type of join").toLowerCase() as JoinKind;
    return inputOf(scope).join(inputOf(scope, 1), condition ? columnOf(condition, scope) : using, how);
  },

  setOperation({ type, all = false, byName, pads }, scope) {
    const [left, right] = [inputOf(scope), inputOf(scope, 1)];
    if (byName) return all ? left.unionByName(right, pads) : left.unionByName(right, pads).distinct();
    const operator = nameIn(SET_OPERATORS, type, "set operation");
    return left.derive(setOperation(operator, all, [left.relation, right.relation], scope.state.environment()));
  },

  sort({ order, global }, scope) {
    const keys = order.map((sortOrder) => new Column(byPosition(syntaxOf({ sortOrder }, scope))));
    return inputOf(scope)[global ? "orderBy" : "sortWithinPartitions"](keys);
  },

  shuffle({ keys, partitions }, scope) {
    const method = keys.length > 0 && keys.every(({ sortOrder }) => sortOrder) ? "repartitionByRange" : "repartition";
    const [input, columns] = [inputOf(scope), columnsOf(keys, scope)];
    return partitions === undefined ? input[method](columns) : input[method](partitions, columns);
  },

  sample({ from = 0, fraction = 0, withReplacement = false, seed, sorts }, scope) {
    if (!sorts && from === 0) return inputOf(scope).sample(withReplacement, fraction, seed);
    return inputOf(scope).randomSplit([from, fraction - from, Math.max(0, 1 - fraction)], seed)[1];
  },

  renameSome({ renames }, scope) {
    const pairs = renames.map(({ key = "", value = "" }) => [key, value] as const);
    return inputOf(scope).derive(renameColumns(inputOf(scope).relation, pairs));
  },

  withColumns({ columns }, scope) {
    const added = columns.map(({ child, names: [name = ""] }) => [name, syntaxOf(child, scope)] as const);
    return inputOf(scope).derive(withColumns(inputOf(scope).relation, added, scope.state.environment()));
  },

  hint: ({ name = "", args }, scope) =>
    inputOf(scope).hint(
      name,
      args.map((one) => one.literal?.string ?? columnOf(one, scope)),
    ),

  dropMissing: ({ names, least }, scope) =>
    inputOf(scope).na.drop(least ?? "any", names.length > 0 ? names : undefined),

  fill({ names, values }, scope) {
    const fillers = values.map(valueFrom<string | number | boolean>);
    if (fillers.length === 1) return inputOf(scope).na.fill(fillers[0], names.length > 0 ? names : undefined);
    return inputOf(scope).na.fill(Object.fromEntries(names.map((name, at) => [name, fillers[at]])));
  },

  replace: ({ names, replacements }, scope) =>
    inputOf(scope).na.replace(
      names.length > 0 ? names : "*",
      replacements.map(({ from, to }) => [valueFrom<string>(from), valueFrom<string>(to)]),
    ),

  transpose: refuse("transpose"),
  mapCogroups: refuse("cogroup"),
  mapPartitions: ({ udf }, scope) => mapWithPython(inputOf(scope), udf, scope),
  mapGroups: ({ keys, udf }, scope) => mapWithPython(inputOf(scope), udf, scope, syntaxOfAll(keys, scope)),
  // `execute.ts` computes the metrics.
  observe: ({ name = "", metrics }, scope) => inputOf(scope).observe(name, columnsOf(metrics, scope)),
  crosstab: ({ first = "", second = "" }, scope) => inputOf(scope).stat.crosstab(first, second, scope.options),
  frequentItems: ({ names, support }, scope) => inputOf(scope).stat.freqItems(names, support),
  sampleBy: ({ column, strata, seed }, scope) =>
    inputOf(scope).stat.sampleBy(
      columnOf(column, scope),
      strata.map(({ value, fraction = 0 }) => [valueFrom(value), fraction] as const),
      seed,
    ),

  toSchema({ schema }, scope) {
    const input = inputOf(scope);
    const isThere = (name: string): boolean => input.columns.some((own) => own.toLowerCase() === name.toLowerCase());
    return input.select(
      fieldsOfType(typeFrom(schema)).map(({ name, type, nullable }) => {
        if (containsKind(type, "struct")) throw leftOut("DataFrame.to with nested columns");
        return new Column(isThere(name) || !nullable ? nameOf(name) : literal(null, type)).cast(type).as(name);
      }),
    );
  },
};
