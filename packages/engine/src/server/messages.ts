/** Requests as `decodeRequest` gives them. A client leaves out a field that is 0, false or empty; lists are always there. */
import { invalidRequest } from "../connect/protocol.js";
import type { WireType } from "../connect/types.js";
import type { Whole } from "../core/data/whole.js";
import type { StorageLevel } from "../core/plan/storage-level.js";

type Options = Readonly<Record<string, string>>;
export type Level = Partial<StorageLevel> & { readonly copies?: number };
export type Pair = { readonly key?: string; readonly value?: string };

// biome-ignore format: a table
export interface Literals {
  null: WireType; binary: Uint8Array; boolean: boolean; byte: number; short: number; int: number; long: Whole;
  float: number; double: number; string: string; date: number; timestamp: Whole; timestampNtz: Whole;
  months: number; microseconds: Whole; calendarInterval: { months?: number; days?: number; microseconds?: Whole };
  decimal: { value?: string; precision?: number; scale?: number };
  array: { element?: WireType; values: LiteralMessage[] };
}
export type LiteralMessage = Partial<Literals>;

export type ColumnMessage = { name?: string; planId?: number; isMetadata?: boolean };
export type CallMessage = { name?: string; args: ExpressionMessage[]; distinct?: boolean };
export type SortMessage = { child?: ExpressionMessage; direction?: number; nulls?: number };
export type AliasMessage = { child?: ExpressionMessage; names: string[] };
export type BoundMessage = { currentRow?: boolean; unbounded?: boolean; offset?: ExpressionMessage };
export type FunctionMessage = CallMessage & {
  deterministic?: boolean;
  python?: { type?: WireType; form?: number; code?: Uint8Array; version?: string };
};

export interface Expressions {
  literal: LiteralMessage;
  column: ColumnMessage;
  star: ColumnMessage;
  regex: ColumnMessage;
  call: CallMessage;
  routine: CallMessage;
  udf: FunctionMessage;
  sql: { text?: string };
  alias: AliasMessage;
  cast: { child?: ExpressionMessage; type?: WireType; typeName?: string; mode?: number };
  sortOrder: SortMessage;
  lambda: { body?: ExpressionMessage; parameters: { keys: string[] }[] };
  variable: { keys: string[] };
  window: {
    child?: ExpressionMessage;
    partitionBy: ExpressionMessage[];
    order: SortMessage[];
    frame?: { unit?: number; from?: BoundMessage; to?: BoundMessage };
  };
  extract: { child?: ExpressionMessage; key?: ExpressionMessage };
  updateField: { child?: ExpressionMessage; name?: string; value?: ExpressionMessage };
  argument: { name?: string; value?: ExpressionMessage };
  subquery: { planId?: number; form?: number; values: ExpressionMessage[] };
}
export type ExpressionMessage = Partial<Expressions>;

type Columns = ExpressionMessage[];
type Names = { names: string[] };
type JoinMessage = { condition?: ExpressionMessage; type?: number; using: string[] };
type TwoColumns = { first?: string; second?: string; method?: string };
type ShowMessage = { rows?: number; truncate?: number; vertical?: boolean };

/** Relations that read no other. */
export interface Sources {
  read: { table?: { name?: string }; source?: { format?: string; schema?: string; options: Options; paths: string[] } };
  sql: { text?: string; named: Readonly<Record<string, ExpressionMessage>>; positional: Columns };
  localRows: { arrow?: Uint8Array; schema?: string };
  uploadedRows: { chunks: string[]; schema?: string };
  range: { start?: Whole; end?: Whole; step?: Whole; slices?: number };
  tableFunction: CallMessage;
  saved: { id?: string };
}

/** Each of these also has an `input`, or a `left` and a `right`. */
export interface Operators {
  project: { columns: Columns };
  filter: { condition?: ExpressionMessage };
  join: JoinMessage;
  setOperation: { type?: number; all?: boolean; byName?: boolean; pads?: boolean };
  sort: { order: SortMessage[]; global?: boolean };
  limit: { limit?: number };
  offset: { limit?: number };
  aggregate: {
    type?: number;
    keys: Columns;
    columns: Columns;
    pivot?: { column?: ExpressionMessage; values: LiteralMessage[] };
    sets: { items: Columns }[];
  };
  sample: { from?: number; fraction?: number; withReplacement?: boolean; seed?: Whole; sorts?: boolean };
  distinct: Names & { all?: boolean };
  table: { name?: string };
  repartition: { partitions?: number; shuffle?: boolean };
  shuffle: { keys: Columns; partitions?: number };
  rename: Names;
  renameSome: { renames: Pair[] };
  drop: Names & { columns: Columns };
  withColumns: { columns: AliasMessage[] };
  hint: CallMessage;
  unpivot: { ids: Columns; values?: { items: Columns }; name?: string; value?: string };
  toSchema: { schema?: WireType };
  observe: { name?: string; metrics: Columns };
  fill: Names & { values: LiteralMessage[] };
  dropMissing: Names & { least?: number };
  replace: Names & { replacements: { from?: LiteralMessage; to?: LiteralMessage }[] };
  summary: Names;
  describe: Names;
  crosstab: TwoColumns;
  frequentItems: Names & { support?: number };
  sampleBy: { column?: ExpressionMessage; strata: { value?: LiteralMessage; fraction?: number }[]; seed?: Whole };
  transpose: { columns: Columns };
  mapPartitions: { udf?: FunctionMessage };
  mapGroups: { keys: Columns; udf?: FunctionMessage };
  mapCogroups: { leftKeys: Columns; rightKeys: Columns; udf?: FunctionMessage };
}

/** Relations that stand for an action: each use runs it again. */
export interface Answers {
  show: ShowMessage;
  html: ShowMessage;
  tail: { limit?: number };
  cov: TwoColumns;
  corr: TwoColumns;
  quantiles: Names & { fractions: number[]; error?: number };
  catalog: Readonly<Record<string, CatalogMessage>>;
  extension: { type?: string; value?: Buffer };
}

export interface CatalogMessage {
  first?: string;
  second?: string;
  level?: Level;
  name?: string;
  path?: string;
  format?: string;
  description?: string;
  schema?: WireType;
  options?: Options;
}

export type RelationMessage = Partial<Sources & Operators & Answers> & {
  common?: { planId?: number };
  withSubqueries?: { root?: RelationMessage; subqueries: RelationMessage[] };
};

export interface Commands {
  register: FunctionMessage;
  writeTo: {
    input?: RelationMessage;
    table?: string;
    format?: string;
    partitionedBy: Columns;
    options: Record<string, string>;
    mode?: number;
  };
  write: {
    input?: RelationMessage;
    format?: string;
    path?: string;
    table?: { name?: string; method?: number };
    mode?: number;
    sortBy: string[];
    partitionBy: string[];
    buckets?: Names & { count?: number };
    options: Options;
  };
  createView: { input?: RelationMessage; name?: string; global?: boolean; replace?: boolean };
  sql: { input?: RelationMessage };
  checkpoint: { input?: RelationMessage; local?: boolean; eager?: boolean; level?: Level };
  forget: { saved?: { id?: string } };
}

export type PlanMessage = { root?: RelationMessage; command?: Partial<Commands> };

/** What every request has. */
export interface Request {
  readonly session?: string;
  readonly user?: { readonly id?: string };
  readonly serverSession?: string;
}

export function required<Part>(part: Part | undefined, what: string): Part {
  if (part !== undefined) return part;
  throw invalidRequest(`The request lacks ${what}.`);
}

/** For each kind of message, what to do with one. */
export type Handlers<Kinds, Context, Result> = {
  readonly [Kind in keyof Kinds]: (message: Kinds[Kind], context: Context) => Result;
};

/** A message that is one of several kinds has one field set, beside those that all kinds share. */
export function kindOf<Kinds>(
  message: Partial<Kinds>,
  handlers: Readonly<Record<keyof Kinds, unknown>>,
): keyof Kinds | undefined {
  return Object.keys(message).find((key) => Object.hasOwn(handlers, key)) as keyof Kinds | undefined;
}

export function dispatch<Kinds, Context, Result>(
  handlers: Handlers<Kinds, Context, Result>,
  message: NoInfer<Partial<Kinds>> | undefined,
  context: Context,
  what: string,
): Result {
  const kind = required(message && kindOf<Kinds>(message, handlers), what);
  return handlers[kind]((message as Kinds)[kind], context);
}
