/** Leaves out the files whose folder or bucket says that none of their rows can pass. */
import type { Datum } from "../../core/data/datum.js";
import { datumKey } from "../../core/plan/equivalence.js";
import {
  type Attribute,
  type Expression,
  type Literal,
  referencesOf,
  someExpression,
} from "../../core/plan/expressions.js";
import type { DataFile, FileSource } from "../../core/plan/files.js";
import { allOf, isCall } from "../../core/plan/predicates.js";
import { evaluateOver } from "../../expressions/codegen/local-rows.js";
import { isDeterministic } from "../../expressions/functions/index.js";
import { isUserCall } from "../../expressions/functions/scalar/user.js";
import { bucketOf } from "../buckets.js";

export function partitionNames({ schema, partitionColumns = 0 }: FileSource): string[] {
  return schema.slice(schema.length - partitionColumns).map(({ name }) => name);
}

/** Whether the driver can compute it from the names of a file's folders. */
export function readsFolders(expression: Expression, source: FileSource): boolean {
  if (!source.partitionColumns) return false;
  const [read, names] = [[...referencesOf([expression]).values()], partitionNames(source)];
  const isComputable = isDeterministic(expression) && !someExpression(expression, isUserCall);
  return isComputable && read.length > 0 && read.every(({ name }) => names.includes(name));
}

function valuesFor(expression: Expression, files: readonly DataFile[], source: FileSource): Datum[] {
  const [output, names] = [[...referencesOf([expression]).values()], partitionNames(source)];
  const rows = files.map(({ partition }) => output.map(({ name }) => partition?.[names.indexOf(name)] ?? null));
  return evaluateOver([expression], { output, rows }).map(([value]) => value);
}

/** The files that pass those of the filters that read folders alone. Their subqueries must have run. */
export function filesPassing(source: FileSource, filters: readonly Expression[]): readonly DataFile[] {
  let { files } = source;
  const keep = (expression: Expression, passes: (value: Datum) => boolean): void => {
    const values = valuesFor(expression, files, source);
    files = files.filter((_, at) => passes(values[at]));
  };
  const usable = filters.filter((filter) => readsFolders(filter, source));
  const condition = allOf(usable.filter((filter) => !isCall(filter, "dynamicpruningexpression")));
  if (condition) keep(condition, (value) => value === true);
  for (const { args } of usable.filter((filter) => isCall(filter, "dynamicpruningexpression"))) {
    const wanted = new Set(((args[1] as Literal).value as Datum[]).map(datumKey));
    keep(args[0], (value) => wanted.has(datumKey(value)));
  }
  return files;
}

/** The buckets in which rows may pass, if the filters name values of the one bucket column. */
export function bucketsPassing({ buckets }: FileSource, filters: readonly Expression[]): number[] | undefined {
  if (buckets?.columns.length !== 1 || buckets.count === 1) return undefined;
  const isKey = (part: Expression): part is Attribute => part.kind === "Attribute" && part.name === buckets.columns[0];
  const passing = (filter: Expression): number[] | undefined => {
    if (filter.kind !== "Call") return undefined;
    const { name, args } = filter;
    if (name === "and" || name === "or") {
      const [left, right] = args.map(passing);
      if (!left || !right) return name === "and" ? (left ?? right) : undefined;
      return name === "or" ? [...left, ...right] : left.filter((bucket) => right.includes(bucket));
    }
    const [key, ...values] = name !== "in" && args[0]?.kind === "Literal" ? args.toReversed() : args;
    if (!["=", "<=>", "in", "isnull"].includes(name) || !isKey(key)) return undefined;
    if (!values.every((value) => value.kind === "Literal")) return undefined;
    const rows = name === "isnull" ? [[null]] : values.map(({ value }) => [value]);
    return evaluateOver([bucketOf(buckets, [key])], { output: [key], rows }).flat() as number[];
  };
  const condition = allOf(filters);
  const found = condition && passing(condition);
  return found && [...new Set(found)];
}
