/** Columns, constants and the forms that SQL writes with keywords. */
import { apply } from "../../planning/analyzer/syntax.js";
import { parseColumnName, parseExpression } from "../../planning/sql/statements.js";
import {
  Column,
  type ColumnOrName,
  type ColumnOrValue,
  columnList,
  columnSyntax,
  flatten,
  valueSyntax,
} from "../column.js";
import { type DataFrame, toFrame } from "../dataframe.js";
import { SparkSession } from "../session.js";
import type { Input, Inputs } from "./define.js";

/** The column of this name. Dots reach into a table's alias or a struct; backticks keep them in the name. */
export function col(name: string): Column {
  return new Column(parseColumnName(name));
}

/** The same as `col`. */
export const column: typeof col = col;

/** A constant. A whole number is an int if it fits and else a long, a `bigint` is a long, and any other a double. */
export function lit(value: ColumnOrValue): Column {
  return new Column(valueSyntax(value));
}

/** A SQL expression, such as `"fare * 2 AS doubled"`. Its variables are those of the active session. */
export function expr(sql: string): Column {
  return new Column(parseExpression(sql, SparkSession.getActiveSession()?.conf));
}

/** `value` where the condition is true. Continue with `.when()` and `.otherwise()`. */
export function when(condition: Column, value: ColumnOrValue): Column {
  return new Column(apply("case_when", ...columnList([condition]), valueSyntax(value)));
}

/** For `writeTo(…).partitionedBy`: hashes a table's rows into this many buckets. */
export function bucket(count: number, column: ColumnOrName): Column {
  return new Column(apply("bucket", valueSyntax(count), columnSyntax(column)));
}

/** Asks a join to send this side whole to every executor, whatever its size. */
export function broadcast(frame: DataFrame): DataFrame {
  return toFrame(frame).hint("broadcast");
}

function distinctly(name: string, args: Inputs): Column {
  return new Column({ kind: "Apply", name, args: flatten(args).map(columnSyntax), distinct: true });
}

/** The number of different values, or combinations of values, without a null. */
export function count_distinct(...columns: Inputs): Column {
  return distinctly("count", columns);
}

/** The same as `count_distinct`. */
export const countDistinct: typeof count_distinct = count_distinct;

/** The sum of the different values. */
export function sum_distinct(x: Input): Column {
  return distinctly("sum", [x]);
}

/** The different values, joined into one string. */
export function listagg_distinct(x: Input, delimiter?: ColumnOrValue): Column {
  return distinctly("listagg", delimiter === undefined ? [x] : [x, lit(delimiter)]);
}

/** The same as `listagg_distinct`. */
export const string_agg_distinct: typeof listagg_distinct = listagg_distinct;

function toColumn(given: ColumnOrName): Column {
  return new Column(columnList([given])[0]);
}

/** Ascending order, with nulls first. */
export function asc(key: ColumnOrName): Column {
  return toColumn(key).asc();
}

/** The same as `asc`. */
export function asc_nulls_first(key: ColumnOrName): Column {
  return toColumn(key).asc_nulls_first();
}

/** Ascending order, with nulls last. */
export function asc_nulls_last(key: ColumnOrName): Column {
  return toColumn(key).asc_nulls_last();
}

/** Descending order, with nulls last. */
export function desc(key: ColumnOrName): Column {
  return toColumn(key).desc();
}

/** Descending order, with nulls first. */
export function desc_nulls_first(key: ColumnOrName): Column {
  return toColumn(key).desc_nulls_first();
}

/** The same as `desc`. */
export function desc_nulls_last(key: ColumnOrName): Column {
  return toColumn(key).desc_nulls_last();
}
