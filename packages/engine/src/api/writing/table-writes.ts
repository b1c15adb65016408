/** Creating tables and writing to them, for SQL and for `df.write` alike. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { analysisError } from "../../core/common/errors.js";
import { absolutePath } from "../../core/common/paths.js";
import { type DataType, type Field, isNumeric, NULL, quotedType, sameName } from "../../core/data/types.js";
import { alias, type Expression, literal } from "../../core/plan/expressions.js";
import type { Buckets, FileOptions, SaveMode } from "../../core/plan/files.js";
import { type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import type { Table } from "../../driver/catalog/tables.js";
import type { TableDefinition } from "../../driver/catalog/warehouse.js";
import { evaluateConstant } from "../../expressions/codegen/index.js";
import { isDatetime, isNested, partTypes } from "../../expressions/functions/cast/rules.js";
import { cast, explicitCast } from "../../expressions/functions/index.js";
import { folderName } from "../../formats/finding/partitions.js";
import { nullableField } from "../../formats/finding/source.js";
import { loadFileFormat } from "../../formats/registry.js";
import type { ActionOptions, SessionState } from "../session-state.js";

const MAX_BUCKETS = 100_000;

export interface TableRequest {
  readonly name: string;
  readonly format: string;
  /** The option `path` makes it external. */
  readonly options: FileOptions;
  readonly partitionBy?: readonly string[];
  readonly buckets?: Buckets;
  readonly comment?: string;
}

function fieldNamed<Column extends Field>(fields: readonly Column[], name: string): Column {
  const field = fields.find((one) => sameName(one.name, name));
  if (field) return field;
  throw analysisError(
    "COLUMN_NOT_DEFINED_IN_TABLE",
    `The table has no column \`${name}\` to use here.`,
    `There are: ${fields.map((one) => one.name).join(", ")}.`,
  );
}

function define(
  { format, options: { path, ...options }, partitionBy = [], buckets, comment }: TableRequest,
  fields: readonly Field[],
): TableDefinition {
  const folders = partitionBy.map((name) => fieldNamed(fields, name));
  const stored = fields.filter((field) => !folders.includes(field));
  const spelled = (names: readonly string[]): string[] => names.map((name) => fieldNamed(stored, name).name);
  if (
    buckets &&
    !(
      Number.isInteger(buckets.count) &&
      buckets.count > 0 &&
      buckets.count <= MAX_BUCKETS &&
      buckets.columns.length > 0
    )
  ) {
    throw analysisError(
      "INVALID_BUCKET_COUNT",
      `A table takes from 1 to ${MAX_BUCKETS} buckets, by at least one column.`,
    );
  }
  return {
    format: format.toLowerCase(),
    schema: [...stored, ...folders].map(nullableField),
    partitionBy: folders.map(({ name }) => name),
    buckets: buckets && { count: buckets.count, columns: spelled(buckets.columns), sortBy: spelled(buckets.sortBy) },
    options,
    location: path && absolutePath(path),
    comment,
  };
}

function alreadyExists(name: string): Error {
  return analysisError(
    "TABLE_OR_VIEW_ALREADY_EXISTS",
    `Cannot create the table \`${name}\` because it already exists.`,
    "Drop it first, or overwrite it.",
  );
}

/** A table without new rows. One over existing files takes their schema, unless it is given one. */
export async function createTable(
  session: SessionState,
  request: TableRequest,
  schema?: readonly Field[],
  action?: ActionOptions,
): Promise<void> {
  const { tables } = session;
  const name = tables.nameOf(request.name);
  tables.databaseNamed(name.database);
  if (tables.find(request.name)) throw alreadyExists(request.name);
  await loadFileFormat(request.format.toLowerCase());
  const { path, ...options } = request.options;
  if (!path) {
    if (!schema) throw analysisError("UNABLE_TO_INFER_SCHEMA", "A table needs columns, a query or a location.");
    tables.warehouse.checkVacant(name);
    return tables.warehouse.register(name, define(request, schema));
  }
  if (schema) mkdirSync(absolutePath(path), { recursive: true });
  const source = await session.backend.resolveSource(
    { format: request.format, paths: [path], options, schema },
    session.action("createTable", action),
  );
  const found = source.schema.slice(source.schema.length - (source.partitionColumns ?? 0)).map((field) => field.name);
  const definition = define({ ...request, partitionBy: request.partitionBy ?? found }, schema ?? source.schema);
  tables.warehouse.register(name, { ...definition, readOptions: source.options });
}

/** `saveAsTable`, and CREATE TABLE … AS. */
export async function saveAsTable(
  session: SessionState,
  rows: LogicalPlan,
  request: TableRequest,
  mode: SaveMode,
  action?: ActionOptions,
): Promise<void> {
  const { tables } = session;
  const [name, old] = [tables.nameOf(request.name), tables.find(request.name)];
  tables.databaseNamed(name.database);
  if (old && mode === "ignore") return;
  if (old && mode === "errorifexists") throw alreadyExists(request.name);
  const output = outputOf(rows);
  const definition = define(request, output);
  if (old && mode === "append") {
    const layout = ({ format, partitionBy, buckets }: TableDefinition): string =>
      JSON.stringify({ format, partitionBy, buckets });
    const asked = {
      ...definition,
      partitionBy: request.partitionBy ? definition.partitionBy : old.partitionBy,
      buckets: definition.buckets ?? old.buckets,
    };
    if (layout(asked) !== layout(old))
      throw analysisError(
        "TABLE_LAYOUT_MISMATCH",
        `The table has ${layout(old)}, and the rows to append ask for ${layout(asked)}.`,
      );
    if (output.length !== old.schema.length) throw arityMismatch(old, output.length, old.schema.length);
    return insert(session, old, rows, { columns: output.map((column) => column.name) }, action);
  }
  const { warehouse } = tables;
  const path = definition.location ?? warehouse.folderOf(name);
  const holdsDefinition = path === warehouse.folderOf(name);
  if (!definition.location && (!old || old.location === path)) warehouse.checkVacant(name);
  const plan: LogicalPlan = {
    kind: "Project",
    columns: definition.schema.map((field) => fieldNamed(output, field.name)),
    input: rows,
  };
  const { format, partitionBy, buckets } = definition;
  const options = { ...definition.options, partitionoverwritemode: "static" };
  const target = {
    format,
    path,
    options,
    partitionBy,
    buckets,
    marker: holdsDefinition ? warehouse.markerFor(definition) : undefined,
  };
  await session.backend.engine
    .prepare(plan)
    .write(
      { ...target, mode: mode === "overwrite" || mode === "append" ? mode : "errorifexists" },
      session.action("saveAsTable", action),
    );
  if (holdsDefinition) return;
  if (old && !old.location) warehouse.drop(name, old);
  warehouse.register(name, definition, old !== undefined);
}

export interface Insertion {
  readonly overwrite?: boolean;
  /** Which of the table's columns the query gives. Unset: all, in order. */
  readonly columns?: readonly string[];
  /** The partition columns that have one value for all rows. */
  readonly partition?: readonly (readonly [name: string, value: Expression])[];
  readonly options?: FileOptions;
}

function arityMismatch({ name }: Table, given: number, wanted: number): Error {
  const subclass = given > wanted ? "TOO_MANY_DATA_COLUMNS" : "NOT_ENOUGH_DATA_COLUMNS";
  return analysisError(
    `INSERT_COLUMN_ARITY_MISMATCH.${subclass}`,
    `\`${name}\` takes ${wanted} columns here, and the query has ${given}.`,
  );
}

/** Spark's ANSI store assignment: a value may overflow, but it never changes its kind, except to text. */
function isAssignable(from: DataType, to: DataType): boolean {
  if (from.kind === "null") return true;
  if (!isNested(from))
    return from.kind === to.kind || to.kind === "string" || [isNumeric, isDatetime].some((is) => is(from) && is(to));
  const [ours, theirs] = [partTypes(from), partTypes(to)];
  return (
    from.kind === to.kind && ours.length === theirs.length && ours.every((part, at) => isAssignable(part, theirs[at]))
  );
}

export async function insert(
  session: SessionState,
  table: Table,
  rows: LogicalPlan,
  insertion: Insertion,
  action?: ActionOptions,
): Promise<void> {
  const { database, name, path: root, ...definition } = table;
  const context = { ...session.environment(), ansi: true };
  const fixed = new Map(
    insertion.partition?.map(([key, value]) => [
      fieldNamed(table.schema.slice(table.schema.length - table.partitionBy.length), key),
      value,
    ]),
  );
  const filled =
    insertion.columns?.map((column) => fieldNamed(table.schema, column)) ??
    table.schema.filter((field) => !fixed.has(field));
  const output = outputOf(rows);
  if (output.length !== filled.length) throw arityMismatch(table, output.length, filled.length);
  const valueFor = (field: Field): Expression => {
    const constant = fixed.get(field);
    if (constant) return explicitCast(constant, field.type, context);
    const value: Expression = output[filled.indexOf(field)] ?? literal(null, NULL);
    if (isAssignable(value.type, field.type)) return cast(value, field.type, context);
    const reason = `Cannot write ${quotedType(value.type)} to \`${field.name}\`, which is ${quotedType(field.type)}.`;
    throw analysisError("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", reason, "Cast it first.");
  };
  // Leading partition columns with one value name a folder, and an overwrite then replaces only that.
  const folders = table.partitionBy.map((column) => fieldNamed(table.schema, column));
  const leading = folders.slice(0, fixed.size);
  if (!leading.every((field) => fixed.has(field)))
    throw analysisError("INVALID_PARTITION_SPEC", "The partition columns with values must come first.");
  const path = join(
    root,
    ...leading.map((field) => folderName(field, evaluateConstant(valueFor(field)), session.timeZone)),
  );
  const columns = table.schema.filter((field) => !fixed.has(field)).map((field) => alias(valueFor(field), field.name));
  const { warehouse } = session.tables;
  const { engine } = session.backend;
  await engine.prepare({ kind: "Project", columns, input: rows }).write(
    {
      format: table.format,
      path,
      mode: insertion.overwrite ? "overwrite" : "append",
      options: { ...table.options, ...insertion.options },
      partitionBy: table.partitionBy.slice(fixed.size),
      buckets: table.buckets,
      marker: path === warehouse.folderOf(table) ? warehouse.markerFor(definition) : undefined,
    },
    session.action("insertInto", action),
  );
  if (path !== root) await engine.refresh?.(root);
}
