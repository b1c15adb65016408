import { analysisError } from "../core/common/errors.js";
import type { Captures } from "../executor/user/closure.js";
import { entriesOf, shown, toText, toWhole } from "../expressions/values/local-values.js";
import type { Row } from "../expressions/values/results.js";
import { boundColumn, dropColumns, renameColumns, withColumns } from "../planning/analyzer/columns.js";
import { cubeSets, rollupSets } from "../planning/analyzer/grouping/aggregates.js";
import { unpivot } from "../planning/analyzer/grouping/unpivot.js";
import { applyHint } from "../planning/analyzer/hints.js";
import { joinOn, joinTypeNamed, joinUsing } from "../planning/analyzer/joins.js";
import { columnsNamed } from "../planning/analyzer/names.js";
import type { Environment, Relation } from "../planning/analyzer/relation.js";
import {
  coalesce,
  distinct,
  filter,
  limit,
  offset,
  repartition,
  type Shuffle,
  sample,
  sort,
} from "../planning/analyzer/rows.js";
import { select } from "../planning/analyzer/select.js";
import { alignByName, setOperation } from "../planning/analyzer/sets.js";
import { aliased, renamed } from "../planning/analyzer/sources.js";
import type { SetOperator } from "../planning/analyzer/syntax.js";
import { parseColumnName, parseExpression } from "../planning/sql/statements.js";
import { DataFrameActions } from "./actions.js";
import { checkpoint, localCheckpoint } from "./checkpoint.js";
import {
  Column,
  type ColumnOrName,
  type ColumnOrValue,
  columnList,
  columnSyntax,
  flatten,
  type OneOrMany,
  valueSyntax,
} from "./column.js";
import { type Aggregations, GroupedData } from "./grouped-data.js";
import { fieldsOf, type Schema } from "./local-data.js";
import { DataFrameNaFunctions } from "./missing-values.js";
import { namedMetricsOf, type Observation, observed } from "./observation.js";
import { randomSplit } from "./random-split.js";
import type { RDD } from "./rdd/rdd.js";
import type { ActionOptions } from "./session-state.js";
import { DataFrameStatFunctions } from "./statistics.js";
import { DESCRIBED, SUMMARIZED, summary } from "./summary.js";
import { DataFrameWriterV2 } from "./writing/table-writer.js";

type Columns = ColumnOrName | readonly ColumnOrName[];
type Side = "left" | "right" | "full";
/** A join's type, in any of Spark's spellings. */
export type JoinKind =
  "inner" | "cross" | "outer" | Side | `${Side}${"outer" | "_outer"}` | `${"" | "left" | "left_"}${"semi" | "anti"}`;

/** Columns, after an optional number of partitions. */
type Partitioning = [partitions: number, ...columns: OneOrMany<ColumnOrName>] | OneOrMany<ColumnOrName>;

const newName = (name: unknown): string => toText(name, "A new name");

/**
 * Rows in partitions, and the plan that computes them. A transformation returns a new DataFrame at once, and fails at
 * once if it names a wrong column. Nothing runs until an action.
 */
export class DataFrame extends DataFrameActions {
  private objects: RDD<Row> | undefined;

  /** This DataFrame's column of that name, even after a join with one that has the same name. */
  col(name: string): Column {
    return new Column(boundColumn(this.relation, parseColumnName(name), this.environment));
  }

  /** Computes these columns for each row. */
  select(...columns: OneOrMany<ColumnOrName>): DataFrame {
    return this.derive(select(this.relation, { items: columnList(columns) }, this.environment));
  }

  /** `select`, with SQL expressions such as `"fare * 2 AS doubled"`. */
  selectExpr(...expressions: OneOrMany<string>): DataFrame {
    return this.select(flatten(expressions).map((sql) => new Column(parseExpression(sql, this.session.conf))));
  }

  /** Adds a column, or replaces the one of that name. */
  withColumn(name: string, column: Column): DataFrame {
    return this.withColumns({ [newName(name)]: column });
  }

  /** Adds or replaces several columns in one step. */
  withColumns(columns: Readonly<Record<string, Column>>): DataFrame {
    const added = entriesOf(columns, "The new columns").map(([name, column]) => {
      if (column instanceof Column) return [name, column.syntax] as const;
      const reason = `The value for \`${name}\` must be a Column, and is ${shown(column)}.`;
      throw analysisError("NOT_COLUMN", reason, "Wrap it in col(), lit() or expr().");
    });
    return this.derive(withColumns(this.relation, added, this.environment));
  }

  /** Renames a column, if there is one of that name. */
  withColumnRenamed(from: string, to: string): DataFrame {
    return this.withColumnsRenamed({ [toText(from, "A column's name")]: to });
  }

  /** Renames several columns: `{ oldName: "newName" }`. */
  withColumnsRenamed(renames: Readonly<Record<string, string>>): DataFrame {
    const pairs = entriesOf(renames, "The new names").map(([from, to]) => [from, newName(to)] as const);
    return this.derive(renameColumns(this.relation, pairs));
  }

  /** Renames every column, by position. */
  toDF(...names: OneOrMany<string>): DataFrame {
    return names.length === 0 ? this : this.derive(renamed(this.relation, flatten(names).map(newName)));
  }

  /** Removes these columns, where they exist. */
  drop(...columns: OneOrMany<ColumnOrName>): DataFrame {
    const dropped = flatten(columns).map((column) => (typeof column === "string" ? column : valueSyntax(column)));
    return this.derive(dropColumns(this.relation, dropped));
  }

  /** Gives the columns a qualifier, as in `col("f.fare")`. */
  as(alias: string): DataFrame {
    return this.derive(aliased(this.relation, newName(alias)));
  }

  /** The same as `as`. */
  alias(alias: string): DataFrame {
    return this.as(alias);
  }

  /** Keeps the rows for which a Column, or a SQL condition, is true. */
  filter(condition: Column | string): DataFrame {
    const syntax =
      typeof condition === "string" ? parseExpression(condition, this.session.conf) : columnList([condition])[0];
    return this.derive(filter(this.relation, syntax, this.environment, "filter()"));
  }

  /** The same as `filter`. */
  where(condition: Column | string): DataFrame {
    return this.filter(condition);
  }

  /** Joins on a condition, or on the named columns, which then appear once. */
  join(
    other: DataFrame,
    on?: Column | string | readonly Column[] | readonly string[] | null,
    how: JoinKind = "inner",
  ): DataFrame {
    const [right, joinType] = [toFrame(other).relation, joinTypeNamed(how)];
    const terms = flatten<ColumnOrName>([on ?? []]);
    if (terms.length > 0 && terms.every((term) => typeof term === "string")) {
      return this.derive(joinUsing(this.relation, right, joinType, terms, this.session.environment()));
    }
    const conditions = columnList(terms).map((syntax) => new Column(syntax));
    const condition = conditions.length > 0 ? conditions.reduce((all, next) => all.and(next)).syntax : undefined;
    return this.derive(joinOn(this.relation, right, joinType, condition, this.environment));
  }

  /** Every row with every row of `other`. */
  crossJoin(other: DataFrame): DataFrame {
    return this.join(other, null, "cross");
  }

  /** A join strategy such as `"broadcast"`, `"merge"` or `"shuffle_hash"`, or a shuffle such as `"rebalance"`. */
  hint(name: string, ...parameters: OneOrMany<ColumnOrValue>): DataFrame {
    return this.derive(
      applyHint(
        this.relation,
        { name: toText(name, "A hint's name"), args: flatten(parameters).map(columnSyntax) },
        this.environment,
      ),
    );
  }

  /** Groups the rows for `agg`. */
  groupBy(...columns: OneOrMany<ColumnOrName>): GroupedData {
    return new GroupedData(this, { keys: columnList(columns) });
  }

  /** Groups by every prefix of the columns, down to a grand total. */
  rollup(...columns: OneOrMany<ColumnOrName>): GroupedData {
    return new GroupedData(this, { keys: columnList(columns), sets: rollupSets(flatten(columns).length) });
  }

  /** Groups by every subset of the columns. */
  cube(...columns: OneOrMany<ColumnOrName>): GroupedData {
    return new GroupedData(this, { keys: columnList(columns), sets: cubeSets(flatten(columns).length) });
  }

  /** Aggregates all rows into one. */
  agg(...aggregations: Aggregations): DataFrame {
    return this.groupBy().agg(...aggregations);
  }

  /** Turns columns into rows: the `ids`, a value column's name, and its value. Null `values` means all other columns. */
  unpivot(ids: Columns, values: Columns | null, nameColumn: string, valueColumn: string): DataFrame {
    const groups = values === null ? undefined : [values].flat().map((value) => ({ columns: [columnSyntax(value)] }));
    const [labelName, ...valueNames] = [nameColumn, valueColumn].map((name) =>
      toText(name, "The name of an unpivoted column"),
    );
    const syntax = { ids: [ids].flat().map(columnSyntax), groups, labelName, valueNames };
    return new DataFrame(this.session, unpivot(this.relation, syntax, this.session.environment()));
  }

  /** The count, mean, stddev, min and max of these columns; by default of every numeric and string one. */
  describe(...columns: OneOrMany<ColumnOrName>): DataFrame {
    return (flatten(columns).length > 0 ? this.select(...columns) : this).summary(DESCRIBED);
  }

  /** `describe` with the quartiles, or with these statistics: any of its own, `"count_distinct"`, `"approx_count_distinct"`, or such as `"90%"`. */
  summary(...statistics: OneOrMany<string>): DataFrame {
    const chosen = flatten(statistics);
    return summary(this, chosen.length > 0 ? chosen : SUMMARIZED);
  }

  /** One of each set of equal rows. */
  distinct(): DataFrame {
    return this.derive(distinct(this.relation));
  }

  /** One row, any one, for each value of these columns; by default of all columns. */
  dropDuplicates(...names: OneOrMany<string>): DataFrame {
    const keys = flatten(names).flatMap((name) => columnsNamed(this.relation, name));
    return this.derive(distinct(this.relation, names.length > 0 ? keys : undefined));
  }

  /** The rows of both, matched by position. Duplicates stay. */
  union(other: DataFrame): DataFrame {
    return this.combine("union", true, other);
  }

  /** The same as `union`. */
  unionAll(other: DataFrame): DataFrame {
    return this.union(other);
  }

  /** The rows of both, matched by name. With `allowMissingColumns`, a column that one side lacks is null there. */
  unionByName(other: DataFrame, allowMissingColumns = false): DataFrame {
    const sides = alignByName(this.relation, toFrame(other).relation, allowMissingColumns);
    return this.derive(setOperation("union", true, sides, this.environment));
  }

  /** The distinct rows that are in both. */
  intersect(other: DataFrame): DataFrame {
    return this.combine("intersect", false, other);
  }

  /** The rows that are in both, as often as the side with fewer has them. */
  intersectAll(other: DataFrame): DataFrame {
    return this.combine("intersect", true, other);
  }

  /** The distinct rows that are not in `other`. */
  except(other: DataFrame): DataFrame {
    return this.combine("except", false, other);
  }

  /** The rows that remain when each row of `other` cancels one equal row. */
  exceptAll(other: DataFrame): DataFrame {
    return this.combine("except", true, other);
  }

  /** Sorts all rows: a sampling job, a shuffle by range, and a sort of each partition. */
  orderBy(...columns: OneOrMany<ColumnOrName>): DataFrame {
    return this.derive(sort(this.relation, columnList(columns), true, this.environment));
  }

  /** The same as `orderBy`. */
  sort(...columns: OneOrMany<ColumnOrName>): DataFrame {
    return this.orderBy(...columns);
  }

  /** Sorts each partition, without a shuffle. */
  sortWithinPartitions(...columns: OneOrMany<ColumnOrName>): DataFrame {
    return this.derive(sort(this.relation, columnList(columns), false, this.environment));
  }

  /** The first `rows` rows. After `orderBy`, each task keeps only that many. */
  limit(rows: number): DataFrame {
    return this.derive(limit(this.relation, rows));
  }

  /** Skips the first `rows` rows. The result is one partition. */
  offset(rows: number): DataFrame {
    return this.derive(offset(this.relation, rows));
  }

  /** Keeps each row with probability `fraction`. A seed gives the rows that it gives on Spark. */
  sample(fraction: number, seed?: number | bigint): DataFrame;
  sample(withReplacement: boolean, fraction: number, seed?: number | bigint): DataFrame;
  sample(...args: (boolean | number | bigint | undefined)[]): DataFrame {
    const [withReplacement, fraction, seed] = typeof args[0] === "boolean" ? args : [false, ...args];
    const exact = seed === undefined ? undefined : toWhole(seed, "A seed");
    return this.derive(sample(this.relation, fraction as number, withReplacement as boolean, exact));
  }

  /** Deals each row to one part, with chances in proportion to the weights. A seed gives the parts that it gives on Spark. */
  randomSplit(weights: readonly number[], seed?: number | bigint): DataFrame[] {
    return randomSplit(this, weights, seed);
  }

  /** Shuffles the rows: by the hash of the columns, or evenly if there are none. */
  repartition(...partitioning: Partitioning): DataFrame {
    return this.shuffle("hash", partitioning);
  }

  /** Shuffles the rows into ranges of the columns, whose bounds come from a sampling job. */
  repartitionByRange(...partitioning: Partitioning): DataFrame {
    return this.shuffle("range", partitioning);
  }

  /** Merges partitions without a shuffle, so the whole stage before it runs in this many tasks. */
  coalesce(partitions: number): DataFrame {
    return this.derive(coalesce(this.relation, partitions));
  }

  /** Saves the rows in the checkpoint folder, and gives a DataFrame whose plan starts there. The files are kept. */
  async checkpoint(options?: ActionOptions): Promise<DataFrame> {
    return this.derive(await checkpoint(this.session, this.relation, options));
  }

  /** `checkpoint`, into the session's own storage. `unpersist` frees the memory that it takes. */
  async localCheckpoint(options?: ActionOptions): Promise<DataFrame> {
    return this.derive(await localCheckpoint(this.session, this.relation, options));
  }

  /** Drops or fills missing values, or replaces others. */
  get na(): DataFrameNaFunctions {
    return new DataFrameNaFunctions(this);
  }

  /** PySpark's name for `na.fill`. */
  fillna(...args: Parameters<DataFrameNaFunctions["fill"]>): DataFrame {
    return this.na.fill(...args);
  }

  /** The same rows. `observation.get()` gives these aggregates of them; or, under a name, `observedMetrics()` does. */
  observe(observation: Observation | string, ...metrics: OneOrMany<Column>): DataFrame {
    return observed(this, observation, columnList(metrics));
  }

  /** The metrics of each named `observe` that led to this DataFrame. Spark gives them to a listener. */
  async observedMetrics(options?: ActionOptions): Promise<Record<string, Row>> {
    const rows: [string, Row][] = [];
    for (const [name, metrics] of namedMetricsOf(this.plan)) rows.push([name, (await metrics.collect(options))[0]]);
    return Object.fromEntries(rows);
  }

  /** Creates a table: `df.writeTo("t").using("parquet").partitionedBy("day").create()`. */
  writeTo(table: string): DataFrameWriterV2 {
    return new DataFrameWriterV2(this.session, this.relation, toText(table, "A table's name"));
  }

  /** Quantiles, correlations, cross tables, frequent items and stratified samples. */
  get stat(): DataFrameStatFunctions {
    return new DataFrameStatFunctions(this);
  }

  /** Calls `step(this, ...args)`, so that your own steps can join a chain. */
  transform<Result, Args extends unknown[]>(step: (frame: DataFrame, ...args: Args) => Result, ...args: Args): Result {
    return step(this, ...args);
  }

  /** The rows as objects, as `collect()` gives them. */
  get rdd(): RDD<Row> {
    this.objects ??= this.session.sparkContext.rowsOf(this.plan);
    return this.objects;
  }

  /** Calls a function once for each partition's rows, as objects. What it gives must fit `schema`. */
  mapPartitions(
    change: (rows: IterableIterator<Row>) => Iterable<unknown>,
    schema: Schema,
    captures?: Captures,
  ): DataFrame {
    return this.rdd.mapPartitions(change, captures).toDF(fieldsOf(schema));
  }

  /** @internal */
  derive(relation: Relation): DataFrame {
    return new DataFrame(this.session, relation);
  }

  private get environment(): Environment {
    return this.session.environment();
  }

  private combine(operator: SetOperator, all: boolean, other: DataFrame): DataFrame {
    return this.derive(setOperation(operator, all, [this.relation, toFrame(other).relation], this.environment));
  }

  private shuffle(by: Shuffle["by"], partitioning: Partitioning): DataFrame {
    const partitions = typeof partitioning[0] === "number" ? partitioning[0] : undefined;
    const keys = columnList(partitioning.slice(partitions === undefined ? 0 : 1) as OneOrMany<ColumnOrName>);
    return this.derive(repartition(this.relation, { by, keys, partitions }, this.environment));
  }
}

export function toFrame(given: unknown): DataFrame {
  if (given instanceof DataFrame) return given;
  const hint = "spark.read and spark.sql return promises: await them.";
  throw analysisError("NOT_DATAFRAME", `Expected a DataFrame, and got ${shown(given)}.`, hint);
}
