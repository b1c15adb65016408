import {
  avg,
  col,
  collect_list,
  collect_set,
  count,
  count_distinct,
  max,
  max_by,
  min,
  min_by,
  stddev,
  sum,
  variance,
} from "spillway/functions";
import type { Workload } from "../workload.js";
import type { Shape } from "./tables.js";

const PLAIN = { sum, avg, min, max, stddev, variance };
type Plain = keyof typeof PLAIN;

export function aggregateWorkloads({ t, columns, few, many, measures }: Shape): Workload[] {
  /** Each of the functions on each of the measures. */
  function grouped(name: string, key: string, functions: readonly Plain[]): Workload {
    const calls = functions.flatMap((f) => measures.map((column) => ({ f, column, alias: `${f}_${column}` })));
    const inArquero: Partial<Record<Plain, string>> = { avg: "mean", stddev: "stdev" };
    return {
      name,
      sql: `SELECT ${key}, count(*) AS n, ${calls.map(({ f, column, alias }) => `${f}(${column}) AS ${alias}`)}
        FROM ${t} GROUP BY ${key}`,
      api: (table) =>
        table(t)
          .groupBy(key)
          .agg(count("*").as("n"), ...calls.map(({ f, column, alias }) => PLAIN[f](column).as(alias))),
      arquero: (table, op) =>
        table(t)
          .groupby(key)
          .rollup({
            n: op.count(),
            ...Object.fromEntries(calls.map(({ f, column, alias }) => [alias, op[inArquero[f] ?? f](column)])),
          }),
    };
  }

  const payload = columns.filter((name) => name !== "id");
  return [
    grouped("aggregate, few groups", few, ["sum", "avg", "min", "max"]),
    grouped("aggregate, many groups", many, ["sum", "max"]),
    grouped("aggregate, deviations", few, ["stddev", "variance"]),
    {
      // A string in the buffer rules the hash aggregate out.
      name: "aggregate, by sorting",
      sql: `SELECT ${few}, max_by(CAST(${many} AS STRING), id) AS newest, min_by(v, id) AS oldest FROM ${t} GROUP BY ${few}`,
      api: (table) =>
        table(t)
          .groupBy(few)
          .agg(max_by(col(many).cast("string"), "id").as("newest"), min_by("v", "id").as("oldest")),
      without: ["Polars"],
    },
    {
      name: "aggregate, two distincts",
      sql: `SELECT k % 4 AS part, count(DISTINCT ${many}) AS many, count(DISTINCT ${few}) AS few FROM ${t} GROUP BY part`,
      api: (table) =>
        table(t)
          .groupBy(col("k").mod(4).as("part"))
          .agg(count_distinct(many).as("many"), count_distinct(few).as("few")),
    },
    {
      name: "collect_list",
      sql: `SELECT ${many}, collect_list(${few}) AS items FROM ${t} GROUP BY ${many}`,
      api: (table) => table(t).groupBy(many).agg(collect_list(few).as("items")),
    },
    {
      name: "collect_set",
      sql: `SELECT ${few}, collect_set(${many}) AS items FROM ${t} GROUP BY ${few}`,
      api: (table) => table(t).groupBy(few).agg(collect_set(many).as("items")),
    },
    {
      name: "distinct",
      sql: `SELECT DISTINCT ${many}, ${few} FROM ${t}`,
      api: (table) => table(t).select(many, few).distinct(),
      arquero: (table) => table(t).select(many, few).dedupe(),
    },
    {
      name: "dropDuplicates",
      sql: `SELECT id, ${payload.map((name) => `first(${name}) AS ${name}`)} FROM ${t} GROUP BY id`,
      api: (table) => table(t).dropDuplicates("id"),
    },
  ];
}
