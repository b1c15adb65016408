import { analysisError } from "../core/common/errors.js";
import { isNumeric } from "../core/data/types.js";
import { type Literal, literal } from "../core/plan/expressions.js";
import { outputOf } from "../core/plan/logical.js";
import { isRecord, shown, toText } from "../expressions/values/local-values.js";
import type { Value } from "../expressions/values/results.js";
import { pivot } from "../planning/analyzer/grouping/pivot.js";
import { select } from "../planning/analyzer/select.js";
import type { PivotSyntax } from "../planning/analyzer/syntax.js";
import { apply, type GroupingSyntax, named, STAR, type Syntax } from "../planning/analyzer/syntax.js";
import { Column, type ColumnOrName, columnList, columnSyntax, flatten, type OneOrMany, valueSyntax } from "./column.js";
import type { DataFrame } from "./dataframe.js";
import { type Pending, pending } from "./pending.js";
import type { ActionOptions } from "./session-state.js";

/** Aggregate Columns, or an object from a column's name to a function's: `{ fare: "avg" }`. */
export type Aggregations = OneOrMany<Column> | [Readonly<Record<string, string>>];

/** Rows in groups, from `groupBy`, `rollup` or `cube`. The result has the keys, then the aggregates. */
export class GroupedData {
  constructor(
    private readonly frame: DataFrame,
    private readonly grouping: GroupingSyntax,
    private readonly pivoted?: Pick<PivotSyntax, "column" | "values">,
  ) {}

  /** One row for each group, with these aggregates. */
  agg(...aggregations: Aggregations): DataFrame {
    const given = flatten<Column | Readonly<Record<string, string>>>(aggregations).flatMap((one) =>
      !isRecord(one)
        ? columnList([one])
        : Object.entries(one).map(([column, name]) =>
            apply(toText(name, `The function for \`${column}\``), columnSyntax(column)),
          ),
    );
    const { frame, grouping, pivoted } = this;
    const environment = frame.session.environment();
    return frame.derive(
      pivoted
        ? pivot(frame.relation, { ...pivoted, grouping, aggregates: given }, environment)
        : select(frame.relation, { items: given, grouping, selectsKeys: true }, environment),
    );
  }

  /** The rows in each group, as the column `count`. */
  count(): DataFrame {
    return this.agg(new Column(named(apply("count", STAR), "count")));
  }

  /** The sum of each of these columns; by default of every numeric one. */
  sum(...names: OneOrMany<string>): DataFrame {
    return this.each("sum", names);
  }

  /** The mean of each of these columns; by default of every numeric one. */
  avg(...names: OneOrMany<string>): DataFrame {
    return this.each("avg", names);
  }

  /** The same as `avg`. */
  mean(...names: OneOrMany<string>): DataFrame {
    return this.avg(...names);
  }

  /** The least value of each of these columns; by default of every numeric one. */
  min(...names: OneOrMany<string>): DataFrame {
    return this.each("min", names);
  }

  /** The greatest value of each of these columns; by default of every numeric one. */
  max(...names: OneOrMany<string>): DataFrame {
    return this.each("max", names);
  }

  /**
   * Gives each aggregate a column for each of these values of `column`. Without them, a job finds the values first,
   * so the rest of the chain is a promise: `await df.groupBy("year").pivot("course").sum("fee").show()`.
   */
  pivot(column: ColumnOrName, values: readonly Value[]): GroupedData;
  pivot(column: ColumnOrName, values?: undefined, options?: ActionOptions): Pending<GroupedData>;
  pivot(column: ColumnOrName, values?: readonly Value[], options?: ActionOptions): GroupedData | Pending<GroupedData> {
    if (this.pivoted) throw analysisError("REPEATED_CLAUSE", "A groupBy can have only one pivot.");
    const over = (keys: readonly Syntax[]): GroupedData =>
      new GroupedData(this.frame, this.grouping, {
        column: columnSyntax(column),
        values: keys.map((value) => ({ value })),
      });
    if (values === undefined) return pending(this.valuesOf(column, options).then(over));
    if (Array.isArray(values)) return over(values.map(valueSyntax));
    throw analysisError("NOT_LIST", `The values of a pivot must be an array, and are ${shown(values)}.`);
  }

  private async valuesOf(column: ColumnOrName, options?: ActionOptions): Promise<Literal[]> {
    const most = this.frame.session.conf.settings["spark.sql.pivotMaxValues"];
    const distinct = this.frame.select(column).distinct();
    const [key] = outputOf(distinct.plan);
    const rows = await distinct
      .limit(most + 1)
      .orderBy(new Column(key))
      .data("pivot", options);
    if (rows.length <= most) return rows.map(([value]) => literal(value, key.type));
    const hint = "List the values that you want, or raise spark.sql.pivotMaxValues.";
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1324",
      `The pivot column \`${key.name}\` has more than ${most} distinct values.`,
      hint,
    );
  }

  private each(name: string, names: OneOrMany<string>): DataFrame {
    const columns =
      names.length > 0 ? columnList(names) : outputOf(this.frame.plan).filter(({ type }) => isNumeric(type));
    return this.agg(columns.map((column) => new Column(apply(name, column))));
  }
}
