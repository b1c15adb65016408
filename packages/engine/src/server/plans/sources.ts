/** Relations that read no other: files, tables, SQL text and the client's own rows. */

import { tableFromIPC } from "apache-arrow";
import { Column } from "../../api/column.js";
import { DataFrame } from "../../api/dataframe.js";
import { DataFrameReader } from "../../api/reader.js";
import { SparkSession } from "../../api/session.js";
import { runStatement } from "../../api/statements/commands.js";
import { invalidRequest } from "../../connect/protocol.js";
import { numbered } from "../../connect/rows.js";
import { SparkError } from "../../core/common/errors.js";
import type { Datum } from "../../core/data/datum.js";
import { type Field, sameType, structOf } from "../../core/data/types.js";
import { outputOf } from "../../core/plan/logical.js";
import { fromArrowTable } from "../../formats/arrow/tables.js";
import { resolveQuery } from "../../planning/analyzer/queries.js";
import { localRows, range } from "../../planning/analyzer/sources.js";
import { typeFromText } from "../../planning/sql/type-text.js";
import { type Handlers, required, type Sources } from "../messages.js";
import { fieldsOfType } from "../schemas.js";
import { columnOf, syntaxOfAll } from "./expressions.js";
import { type Scope, withEnvironment } from "./scope.js";

function readArrow(stream: Uint8Array): { fields: Field[]; rows: Datum[][] } {
  try {
    // The library views the bytes in place, and needs them aligned.
    return fromArrowTable(tableFromIPC(new Uint8Array(stream)));
  } catch (error) {
    throw error instanceof SparkError
      ? error
      : invalidRequest(`The rows are not an Arrow stream: ${(error as Error).message}`);
  }
}

/** `createDataFrame`. The schema outranks the types of the Arrow streams. */
function clientRows(streams: readonly Uint8Array[], schema: string | undefined, scope: Scope): DataFrame {
  const parts = streams.map((stream) => readArrow(stream));
  const stated = schema ? fieldsOfType(typeFromText(schema)) : undefined;
  const sent = parts[0]?.fields ?? required(stated, "both rows and a schema");
  const fits = (fields: readonly Field[]): boolean => sameType(numbered(structOf(fields)), numbered(structOf(sent)));
  const wanted = stated ?? sent;
  if (wanted.length !== sent.length || !parts.every(({ fields }) => fits(fields)))
    throw invalidRequest("The rows do not have the columns of their schema.");
  const rows = parts.flatMap((part) => part.rows);
  if (fits(wanted)) return new DataFrame(scope.state, localRows(wanted, rows));
  const frame = new DataFrame(scope.state, localRows(sent, rows));
  return frame.select(
    outputOf(frame.plan).map((column, at) => new Column(column).cast(wanted[at].type).as(wanted[at].name)),
  );
}

export const SOURCES: Handlers<Sources, Scope, DataFrame | Promise<DataFrame>> = {
  read({ table, source }, { state, options: action }) {
    if (table) return new SparkSession(state).table(table.name ?? "");
    const { format, schema, options, paths } = required(source, "a table or a data source");
    const reader = new DataFrameReader(state).options(options);
    if (format) reader.format(format);
    if (schema) reader.schema(fieldsOfType(typeFromText(schema)));
    return reader.load(paths, action);
  },

  /** The references are the DataFrames of `spark.sql("… {df}", df=df)`, each under an alias. */
  async sql({ text = "", named, positional }, scope) {
    const { state, references, options } = scope;
    const args = Object.fromEntries(
      [...positional.entries(), ...Object.entries(named)].map(([key, value]) => [key, columnOf(value, scope)]),
    );
    const withFrames = withEnvironment(state, (own) => ({
      ...own,
      table: (name) =>
        references.find(({ message }) => message.table?.name === name)?.resolve(own, []) ?? own.table(name),
    }));
    return new DataFrame(
      state,
      (await runStatement(references.length > 0 ? withFrames : state, text, { ...options, args })).relation,
    );
  },

  localRows: ({ arrow, schema }, scope) => clientRows(arrow ? [arrow] : [], schema, scope),

  uploadedRows({ chunks, schema }, scope) {
    const { artifacts } = scope.session;
    const streams = chunks.map((hash) => artifacts.cached(hash));
    return clientRows(streams, schema && artifacts.cached(schema).toString(), scope);
  },

  range: ({ start = 0, end = 0, step = 0, slices }, { state }) =>
    new DataFrame(state, range([start, end, step, ...(slices === undefined ? [] : [slices])])),

  tableFunction({ name = "", args }, scope) {
    const call = { kind: "Apply", name, args: syntaxOfAll(args, scope) } as const;
    return new DataFrame(scope.state, resolveQuery({ kind: "TableFunction", call }, scope.state.environment()));
  },

  saved: ({ id = "" }, { session }) => session.savedFrame(id),
};
