/** Follows columns through a plan, to say how wide each operator's rows are. A shuffle measures them exactly. */
import { sum } from "../../../../engine/src/core/common/units.js";
import { fixedRowBytes } from "../../../../engine/src/core/data/rows.js";
import {
  callOf,
  itemsLeftOut,
  itemsOf,
  joinTypeOf,
  listsOf,
  partitioningOf,
  withoutDirection,
} from "../../model/plan-text.js";
import { inputsOf, isCacheScan, joinStrategy, metricOf } from "../../model/plans.js";
import type { PlanNode, Query, Stage } from "../../model/run.js";
import { SATURATED } from "../keys.js";
import { estimate, type RowSize } from "../workload.js";
import { metricId } from "./fragments.js";
import type { Unsorted } from "./sorting.js";
import { extraBytes, isInSlot, unknownValue, type Value, valueIn, valueOfType, wholeValue } from "./values.js";

/** A column's value is shared by every operator that passes it on, so a measurement anywhere corrects them all. */
type Column = Value;

/** The functions whose buffer has more than one field. */
const BUFFER_FIELDS: readonly [RegExp, number][] = [
  [/^(avg|mean|first|last|any_value|m(in|ax)_by)$/, 2],
  [/^(std|var)/, 3],
  [/^(skewness|covar)/, 4],
  [/^kurtosis/, 5],
  [/^corr/, 6],
  [/^approx_count_distinct/, 52],
];

/** A value in a serialized table of counts or in a sketch. */
const ENTRY_BYTES = 24;
/** What a compressed stream costs however short it is. */
const STREAM_BYTES = 50;
/** With fewer rows to a block, a shuffle says little of how they compress in bulk. */
const ROWS_TO_COMPRESS = 50;
/** Tasks whose rows differ in width by this factor have more than chance between them. */
const UNEVEN_WIDTHS = 4;

/** What one task wrote beyond rows of the narrowest kind may all be in a single row. */
function widestRow(exchange: PlanNode, { taskMetrics }: Stage): number | undefined {
  const [bytes, rows] = ["data size", "shuffle records written"].map(
    (name) => taskMetrics[metricId(exchange, name) ?? -1] ?? [],
  );
  let [narrowest, widest] = [Number.POSITIVE_INFINITY, 0];
  for (let task = 0; task < rows.length; task++)
    if (rows[task] > 0 && bytes[task] > 0) narrowest = Math.min(narrowest, bytes[task] / rows[task]);
  for (let task = 0; task < rows.length; task++)
    if (bytes[task] > UNEVEN_WIDTHS * narrowest * rows[task])
      widest = Math.max(widest, bytes[task] - narrowest * (rows[task] - 1));
  return widest || undefined;
}

function typesOf(node: PlanNode): Map<string, string> {
  const struct = node.readSchema ?? /ReadSchema: (struct<.*)/s.exec(node.text)?.[1] ?? "";
  const fields = itemsOf(struct.slice("struct<".length, -1).replaceAll("<", "(").replaceAll(">", ")"));
  return new Map(fields.map((field) => [field.split(":", 1)[0], field.slice(field.indexOf(":") + 1)]));
}

export function functionName(call: string): string {
  return callOf(call)?.name.replace(/^(partial|merge|finalmerge)_/, "") ?? "";
}

/** A pivot has a field for each value that it lists after its two columns and before its two offsets. */
function bufferFields(call: string): number {
  const name = functionName(call);
  if (name === "pivotfirst") return Math.max(1, sum(callOf(call)?.args.map((arg) => itemsLeftOut(arg) || 1) ?? []) - 4);
  return itemsLeftOut(call) || (BUFFER_FIELDS.find(([pattern]) => pattern.test(name))?.[1] ?? 1);
}

export class RowSizes {
  private readonly byId = new Map<string, Column>();
  private readonly byName = new Map<string, Column>();
  private readonly rows = new Map<PlanNode, number>();
  private readonly outputs = new Map<PlanNode, Column[]>();
  private readonly measured = new Map<readonly Column[], { bytes: number; packed?: number; widest?: number }>();
  private readonly partitionKeys = new Map<PlanNode, Column[]>();

  /** Call it for every query before asking for any size. */
  learn(query: Query, writerOf: (exchange: PlanNode) => Stage | undefined, node = query.plan): void {
    for (const child of node.children) this.learn(query, writerOf, child);
    const [input] = inputsOf(node);
    this.rows.set(node, metricOf(query, node, "number of output rows")?.total ?? this.rows.get(input) ?? 0);
    this.outputs.set(node, this.outputOf(node));
    const isExchange = node.name === "Exchange";
    const keys = isExchange ? partitioningOf(node.text).keys.map(withoutDirection) : undefined;
    this.partitionKeys.set(node, keys ? this.columns(keys) : this.partitionKeysOf(input));
    if (node.name.endsWith("Aggregate")) this.countKeys(node, input);
    if (isExchange) this.measure(query, node, writerOf(node));
  }

  of(node: PlanNode): RowSize {
    return this.sizeOf(this.columnsOf(node));
  }

  valueIn(expression: string): Value {
    return valueIn(expression.replace(/ AS .*$/s, ""), (reference) => this.column(reference));
  }

  /** The size of a row of these expressions. */
  ofKeys(keys: readonly string[]): RowSize {
    return this.sizeOf(this.columns(keys));
  }

  /** An aggregate's keys and buffers, as its partial form gives them. */
  ofBuffers(aggregate: PlanNode): RowSize {
    return this.sizeOf(this.entryOf(aggregate));
  }

  /** What a sort or a hash aggregate has when it spills. */
  unsorted(node: PlanNode): Unsorted {
    const columns = node.name === "Sort" ? this.columnsOf(node) : this.entryOf(node);
    const keys = (listsOf(node.text)[0] ?? []).map(withoutDirection);
    return {
      columns,
      keys: node.name === "Sort" ? this.columns(keys) : columns.slice(0, keys.length),
      ascends: !node.text.includes(" DESC NULLS"),
      ...this.measured.get(columns),
    };
  }

  /** The columns by which the nearest shuffle below divided the rows. */
  partitionKeysOf(node: PlanNode): Column[] {
    return this.partitionKeys.get(node) ?? [];
  }

  private entryOf(aggregate: PlanNode): Column[] {
    const [input] = inputsOf(aggregate);
    const merges = !/partial_|functions=\[\]/.test(aggregate.text) && /ShuffleRead|Exchange/.test(input.name);
    if (merges) return this.columnsOf(input);
    return aggregate.text.includes("partial_") ? this.columnsOf(aggregate) : this.buffersOf(aggregate);
  }

  private columnsOf(node: PlanNode | undefined): Column[] {
    return (node && this.outputs.get(node)) ?? [];
  }

  private sizeOf(columns: readonly Column[]): RowSize {
    const known = this.measured.get(columns);
    const bytes = known?.bytes ?? fixedRowBytes(columns.length) + sum(columns.map(extraBytes));
    const guessed = known ? [] : columns.filter(({ sure }) => !sure);
    const doubt = sum(guessed.map((column) => extraBytes(column) || 8));
    const packed = Math.min(bytes, known?.packed ?? sum(columns.map((column) => column.packed)));
    return {
      fields: columns.length,
      bytes: estimate(bytes, bytes - sum(guessed.map(extraBytes)) / 2, bytes + 2 * doubt),
      packed: known?.packed ? estimate(packed) : estimate(packed, packed / 2, Math.min(bytes, 2 * packed)),
      ...(known?.widest && { widest: known.widest }),
    };
  }

  private column(reference: string, fresh?: Value): Column {
    const [, name = "", id = "", isLong] = /^(.*)#(\d+)(L?)$/s.exec(reference) ?? [];
    // A Range does not print its column, so that is the `id` that nothing else introduces.
    const unseen = isLong ? { ...wholeValue(), isCounter: name === "id" } : unknownValue();
    const column = this.byId.get(id) ?? fresh ?? unseen;
    if (isLong && column.type !== "whole") Object.assign(column, { type: "whole", sure: true });
    if (id) this.byId.set(id, column);
    this.byName.set(name, column);
    return column;
  }

  private columns(items: readonly string[] = [], fresh?: (name: string) => Value | undefined): Column[] {
    return items.flatMap((item) => {
      if (itemsLeftOut(item)) return Array.from({ length: itemsLeftOut(item) }, unknownValue);
      const [, expression, alias] = /^(.*?) AS (.*#\d+L?)$/s.exec(item) ?? [];
      if (alias) return this.column(alias, this.valueIn(expression));
      return /#\d+L?$/.test(item) ? this.column(item, fresh?.(item.replace(/#\d+L?$/, ""))) : this.valueIn(item);
    });
  }

  private buffersOf(aggregate: PlanNode): Column[] {
    const [keys, functions = []] = listsOf(aggregate.text);
    const buffers = functions.flatMap((call): Column[] => {
      const name = functionName(call);
      const fields = bufferFields(call);
      // The many fields of a sketch or a pivot are mostly empty where there are enough groups to spill.
      const packed = fields > 6 ? 0.25 : name === "count" ? 1 : 5;
      const isCounter = packed === 5 && this.valueIn(callOf(call)?.args[0] ?? "#").isCounter;
      const slot = (_: unknown, at: number): Column =>
        name === "avg" && at === 1 ? { ...wholeValue(), packed: 1 } : { ...wholeValue(), packed, isCounter };
      if (aggregate.name === "HashAggregate") return Array.from({ length: fields }, slot);
      if (!/^(collect|percentile|approx_percentile|listagg|mode)/.test(name)) return [unknownValue()];
      const values = (this.rows.get(inputsOf(aggregate)[0]) ?? 0) / (this.rows.get(aggregate) ?? 0) || 1;
      const value = this.valueIn(callOf(call)?.args[0] ?? "#");
      const each = name.startsWith("collect") ? 8 + extraBytes(value) : ENTRY_BYTES + extraBytes(value);
      // Greenwald and Khanna's sketch keeps some 5.5 values for each unit of its accuracy.
      const kept = name.includes("approx") ? Math.min(values, 5.5 * Number(callOf(call)?.args[2]) || values) : values;
      return [{ ...valueOfType("array"), length: kept * each, packed: kept * value.packed }];
    });
    return [...this.columns(keys), ...buffers];
  }

  private outputOf(node: PlanNode): Column[] {
    const { name, text } = node;
    const lists = listsOf(text);
    const [first, second] = inputsOf(node).map((input) => this.columnsOf(input));
    if (isCacheScan(node)) return this.columns(lists[0], (column) => this.byName.get(column));
    if (name === "Range") return [{ ...wholeValue(), isCounter: true }];
    if (!first) {
      const types = typesOf(node);
      return this.columns(lists[0], (column) => {
        const type = types.get(column);
        return type === undefined ? undefined : { ...valueOfType(type), isFraction: type === "double" };
      });
    }
    if (name === "Project") return this.columns(lists[0]);
    if (name === "Expand") {
      const example = listsOf(lists[0]?.[0] ?? "")[0] ?? [];
      return (lists.at(-1) ?? []).flatMap((item, at) => this.columns([item], () => this.valueIn(example[at] ?? "#")));
    }
    if (name === "Generate") {
      const kept = /\], (true|false), \[[^\]]*\]$/.test(text) ? lists.at(-2) : [];
      return [...this.columns(kept), ...this.columns(lists.at(-1))];
    }
    if (name === "Window") return [...first, ...this.columns(lists[0])];
    if (name.endsWith("Aggregate")) {
      if (/partial_|merge_/.test(text)) return this.buffersOf(node);
      const result = (): Column => (name === "HashAggregate" ? valueOfType("double") : unknownValue());
      return [...this.columns(lists[0]), ...(lists[1] ?? []).map(result)];
    }
    if (joinStrategy(node)) return /Semi|Anti|Existence/.test(joinTypeOf(text)) ? first : [...first, ...(second ?? [])];
    return first;
  }

  /** No key has more values than there are groups, if the rows were enough to meet them all. */
  private countKeys(aggregate: PlanNode, input: PlanNode): void {
    const [groups = 0, rows = 0] = [aggregate, input].map((node) => this.rows.get(node));
    if (groups === 0 || rows < SATURATED * groups) return;
    for (const key of this.columns(listsOf(aggregate.text)[0])) key.distinct = Math.min(key.distinct ?? groups, groups);
  }

  /** What the slots do not explain belongs to the columns of unsure length. */
  private measure(query: Query, exchange: PlanNode, writer: Stage | undefined): void {
    const total = (metric: string): number => metricOf(query, exchange, metric)?.total ?? 0;
    const rows = total("shuffle records written");
    if (rows === 0 || total("data size") === 0) return;
    const columns = this.columnsOf(exchange);
    const bytes = total("data size") / rows;
    const open = columns.filter((column) => !column.sure);
    const left = bytes - fixedRowBytes(columns.length) - sum(columns.filter(({ sure }) => sure).map(extraBytes));
    const texts = open.some(({ type }) => type === "variable") ? open.filter(({ type }) => type === "variable") : open;
    const guessed = sum(texts.map(({ length }) => length + 1));
    for (const column of open) {
      const length = texts.includes(column) && left > 0 ? (left * (column.length + 1)) / guessed : 0;
      Object.assign(column, { type: length > 0 ? "variable" : "fixed", length, sure: true });
    }
    const blocks = Math.min(rows, (writer?.taskCount ?? 1) * (total("number of partitions") || 1));
    const written = Math.max(rows, total("shuffle bytes written") - STREAM_BYTES * blocks) / rows;
    const packed = rows >= ROWS_TO_COMPRESS * blocks || bytes > 20 * STREAM_BYTES ? written : undefined;
    this.measured.set(columns, { bytes, packed, widest: writer && widestRow(exchange, writer) });
    if (packed === undefined) return;
    const loose = columns.some((column) => !isInSlot(column)) ? columns.filter((c) => !isInSlot(c)) : columns;
    const others = sum(columns.map((column) => (loose.includes(column) ? 0 : column.packed)));
    const factor = Math.max(1, packed - others) / Math.max(1, sum(loose.map((column) => column.packed)));
    for (const column of loose) column.packed *= factor;
  }
}
