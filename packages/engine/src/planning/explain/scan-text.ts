/** What a file scan shows of itself, in its line and in the event log. */
import { pathToFileURL } from "node:url";
import { typeName } from "../../core/data/types.js";
import type { Expression } from "../../core/plan/expressions.js";
import type { FileScanExec } from "../../core/plan/physical.js";
import { MIRRORED } from "../../core/plan/predicates.js";
import { explainText } from "../../expressions/functions/print.js";
import { partitionNames } from "../../formats/finding/pruning.js";
import { expressionsText } from "./text.js";

const FORMAT_NAMES: Readonly<Record<string, string>> = { json: "JSON", csv: "CSV", parquet: "Parquet", arrow: "Arrow" };

const SOURCE_FILTERS = new Map([
  ["isnull", "IsNull"],
  ["isnotnull", "IsNotNull"],
  ["=", "EqualTo"],
  ["<=>", "EqualNullSafe"],
  ["<", "LessThan"],
  ["<=", "LessThanOrEqual"],
  [">", "GreaterThan"],
  [">=", "GreaterThanOrEqual"],
  ["startswith", "StringStartsWith"],
  ["endswith", "StringEndsWith"],
  ["contains", "StringContains"],
]);
const CONNECTIVES = new Map([
  ["and", "And"],
  ["or", "Or"],
  ["not", "Not"],
]);

/** A test of a plain column against literals, which is all that a file format can make use of. */
function pushedText(filter: Expression): string | undefined {
  if (filter.kind !== "Call") return undefined;
  if (CONNECTIVES.has(filter.name)) {
    const parts = filter.args.map(pushedText);
    return parts.includes(undefined) ? undefined : `${CONNECTIVES.get(filter.name)}(${parts})`;
  }
  const mirrored = filter.args[0]?.kind === "Literal" ? MIRRORED.get(filter.name) : undefined;
  const [column, ...values] = mirrored ? filter.args.toReversed() : filter.args;
  if (column?.kind !== "Attribute" || values.some((value) => value.kind !== "Literal")) return undefined;
  if (filter.name === "in") return `In(${column.name}, ${expressionsText(values, ",")})`;
  const name = SOURCE_FILTERS.get(mirrored ?? filter.name);
  return name && `${name}(${[column.name, ...values.map(explainText)]})`;
}

export function scanMetadata({
  source,
  filters,
  partitionFilters = [],
  output,
  bucketed,
  buckets,
}: FileScanExec): Record<string, string> {
  const roots = source.roots.map((root) => `file:${decodeURI(pathToFileURL(root).pathname)}`);
  const [folders, count] = [partitionNames(source), source.buckets?.count];
  return {
    Batched: String(source.format === "parquet"),
    ...(bucketed && { Bucketed: bucketed === true ? "true" : `false (${bucketed})` }),
    DataFilters: expressionsText(filters),
    Format: FORMAT_NAMES[source.format] ?? source.format,
    Location: `InMemoryFileIndex(${roots.length} paths)[${roots.join(", ")}]`,
    PartitionFilters: expressionsText(partitionFilters),
    PushedFilters: `[${filters.flatMap((filter) => pushedText(filter) ?? []).join(", ")}]`,
    ReadSchema: typeName({ kind: "struct", fields: output.filter(({ name }) => !folders.includes(name)) }),
    ...(bucketed === true && { SelectedBucketsCount: `${buckets?.length ?? count} out of ${count}` }),
  };
}

/** `spark.sql.maxMetadataStringLength`. */
const LONGEST_VALUE = 100;

export function scanLine(scan: FileScanExec): string {
  const entries = Object.entries(scanMetadata(scan)).map(
    ([name, value]) => `${name}: ${value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE - 3)}...` : value}`,
  );
  return `FileScan ${scan.source.format} ${scan.source.table?.name ?? ""}${expressionsText(scan.output, ",")} ${entries.join(", ")}`;
}
