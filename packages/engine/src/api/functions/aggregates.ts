/** Aggregate and window functions. */
import type { Column } from "../column.js";
import { type Constant, fixed, type Input, type Inputs, variadic } from "./define.js";

/** The rows in which no argument is null. `count("*")` counts every row. */
export const count: (...columns: Inputs) => Column = variadic("count");
/** The rows for which the condition is true. */
export const count_if: (condition: Input) => Column = fixed("count_if");
/** The sum, or null if there are no values. */
export const sum: (x: Input) => Column = fixed("sum");
/** `sum`, with null for an overflow. */
export const try_sum: (x: Input) => Column = fixed("try_sum");
/** The mean. */
export const avg: (x: Input) => Column = fixed("avg");
/** The same as `avg`. */
export const mean: typeof avg = fixed("mean");
/** `avg`, with null for an overflow. */
export const try_avg: (x: Input) => Column = fixed("try_avg");
/** The least value. */
export const min: (x: Input) => Column = fixed("min");
/** The greatest value. */
export const max: (x: Input) => Column = fixed("max");
/** `x` in the row with the least key. */
export const min_by: (x: Input, key: Input) => Column = fixed("min_by");
/** `x` in the row with the greatest key. */
export const max_by: (x: Input, key: Input) => Column = fixed("max_by");
/** The first value in the order that the rows arrive. */
export const first: (x: Input, ignoreNulls?: Input) => Column = fixed("first");
/** The same as `first`. */
export const first_value: typeof first = fixed("first_value");
/** The last value in the order that the rows arrive. */
export const last: (x: Input, ignoreNulls?: Input) => Column = fixed("last");
/** The same as `last`. */
export const last_value: typeof last = fixed("last_value");
/** One of the values. */
export const any_value: (x: Input, ignoreNulls?: Input) => Column = fixed("any_value");
/** The sample standard deviation. */
export const stddev: (x: Input) => Column = fixed("stddev");
/** The same as `stddev`. */
export const stddev_samp: typeof stddev = fixed("stddev_samp");
/** The same as `stddev`. */
export const std: typeof stddev = fixed("std");
/** The population standard deviation. */
export const stddev_pop: (x: Input) => Column = fixed("stddev_pop");
/** The sample variance. */
export const variance: (x: Input) => Column = fixed("variance");
/** The same as `variance`. */
export const var_samp: typeof variance = fixed("var_samp");
/** The population variance. */
export const var_pop: (x: Input) => Column = fixed("var_pop");
/** Pearson's correlation. */
export const corr: (x: Input, y: Input) => Column = fixed("corr");
/** The sample covariance. */
export const covar_samp: (x: Input, y: Input) => Column = fixed("covar_samp");
/** The population covariance. */
export const covar_pop: (x: Input, y: Input) => Column = fixed("covar_pop");
/** Whether the condition is true in every row. */
export const bool_and: (condition: Input) => Column = fixed("bool_and");
/** The same as `bool_and`. */
export const every: typeof bool_and = fixed("every");
/** Whether the condition is true in some row. */
export const bool_or: (condition: Input) => Column = fixed("bool_or");
/** The same as `bool_or`. */
export const some: typeof bool_or = fixed("some");
/** The same as `bool_or`. */
export const any: typeof bool_or = fixed("any");
/** A group's values as an array. They are held on the heap, and one group's cannot spill. */
export const collect_list: (x: Input) => Column = fixed("collect_list");
/** The same as `collect_list`. */
export const array_agg: typeof collect_list = fixed("array_agg");
/** A group's different values as an array. They are held on the heap, and one group's cannot spill. */
export const collect_set: (x: Input) => Column = fixed("collect_set");
/** In a rollup or cube: 1 if this row is a total over the key, else 0. */
export const grouping: (key: Input) => Column = fixed("grouping");
/** In a rollup or cube: the bits of `grouping` for all keys. */
export const grouping_id: (...keys: Inputs) => Column = variadic("grouping_id");
/** The row's position in its window partition, from 1. */
export const row_number: () => Column = fixed("row_number");
/** The row's rank. Equal rows share one, and leave a gap after it. */
export const rank: () => Column = fixed("rank");
/** The row's rank, without gaps. */
export const dense_rank: () => Column = fixed("dense_rank");
/** The row's rank, scaled from 0 to 1. */
export const percent_rank: () => Column = fixed("percent_rank");
/** The share of rows that sort no later than this one. */
export const cume_dist: () => Column = fixed("cume_dist");
/** Which of that many even buckets the row is in, from 1. */
export const ntile: (buckets: Input) => Column = fixed("ntile");
/** `x` in the row `offset` before this one. */
export const lag: (x: Input, offset?: Input, fallback?: Constant) => Column = fixed("lag", 2);
/** `x` in the row `offset` after this one. */
export const lead: (x: Input, offset?: Input, fallback?: Constant) => Column = fixed("lead", 2);
/** `x` in that row of the frame, from 1. */
export const nth_value: (x: Input, position: Input) => Column = fixed("nth_value");
