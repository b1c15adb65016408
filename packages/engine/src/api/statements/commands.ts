/** Runs a SQL statement. A command takes effect at once; a query only becomes a DataFrame. */

import { analysisError } from "../../core/common/errors.js";
import type { Datum } from "../../core/data/datum.js";
import { STRING, typeName } from "../../core/data/types.js";
import { resolveQuery } from "../../planning/analyzer/queries.js";
import type { Environment, Relation } from "../../planning/analyzer/relation.js";
import { localRows } from "../../planning/analyzer/sources.js";
import type { FileQuery, Query } from "../../planning/analyzer/syntax.js";
import { variableKey } from "../../planning/sql/parameters.js";
import { parseStatement, type Statement } from "../../planning/sql/statements.js";
import { type ColumnOrValue, valueSyntax } from "../column.js";
import { DataFrame } from "../dataframe.js";
import { DataFrameReader } from "../reader.js";
import type { ActionOptions, SessionState } from "../session-state.js";
import { answer, detailsOf, runOnCatalog } from "./table-commands.js";
import { runOnVariables } from "./variable-commands.js";
import type { ViewDefinition } from "./views.js";

function textTable(names: readonly string[], rows: readonly Datum[][]): Relation {
  return localRows(
    names.map((name) => ({ name, type: STRING, nullable: true })),
    rows,
  );
}

function definedBy(query: Query, environment: Environment): ViewDefinition {
  return (session) => resolveQuery(query, { ...environment, ...session });
}

export interface SqlOptions extends ActionOptions {
  /** The values of parameter markers: an array for `?`, or an object for `:name`. */
  readonly args?: readonly ColumnOrValue[] | Readonly<Record<string, ColumnOrValue>>;
}

export async function runStatement(session: SessionState, sql: string, options?: SqlOptions): Promise<DataFrame> {
  const parameters = new Map(Object.entries(options?.args ?? {}).map(([key, value]) => [key, valueSyntax(value)]));
  for (const { name, value } of session.variables.values())
    if (typeof value === "string") parameters.set(variableKey(name), valueSyntax(value));
  const { statement, files } = parseStatement(sql, session.conf, parameters);
  const listed = new Map<FileQuery, Relation>();
  for (const file of files) {
    listed.set(file, await session.readFiles({ format: file.format, paths: [file.path], options: {} }, options));
  }
  const result = await run(session, statement, session.environment(listed), options);
  return new DataFrame(session, result ?? textTable([], []));
}

async function run(
  session: SessionState,
  statement: Statement,
  environment: Environment,
  options?: ActionOptions,
): Promise<Relation | undefined> {
  const { conf, backend } = session;
  switch (statement.kind) {
    case "Catalog":
      return runOnCatalog(session, statement.statement, environment, options);
    case "Variables":
      await runOnVariables(session, statement.statement, environment, options);
      break;
    case "Query":
      return resolveQuery(statement.query, environment);
    case "Explain": {
      const { plan } = resolveQuery(statement.query, environment);
      return textTable(["plan"], [[backend.engine.prepare(plan).explain(statement.mode)]]);
    }
    case "Describe": {
      const { columns } = resolveQuery(statement.query, environment);
      const rows = columns.map(({ attribute }) => [attribute.name, typeName(attribute.type), null]);
      const name = statement.query.kind === "Table" ? statement.query.name : undefined;
      const details =
        name && !session.views.peek(name) ? detailsOf(session.tables.get(name), session, statement.extended) : [];
      return answer("col_name string NOT NULL, data_type string NOT NULL, comment string", [...rows, ...details]);
    }
    case "ShowViews":
      return textTable(
        ["viewName"],
        session.views.names.map((name) => [name]),
      );
    case "Set": {
      const { key, value } = statement;
      if (key !== undefined && value !== undefined && session.variable(key))
        throw analysisError("UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET", `\`${key}\` is a variable.`, "Use SET VAR.");
      if (key !== undefined && value !== undefined) conf.set(key, value);
      return textTable(
        ["key", "value"],
        key ? [[key, conf.get(key) ?? "<undefined>"]] : Object.entries(conf.getAll()).sort(),
      );
    }
    case "Reset":
      conf.unset(statement.key);
      break;
    case "CreateView":
      session.createView(statement.name, definedBy(statement.query, environment), statement.replace);
      break;
    case "CreateFileView": {
      const reader = new DataFrameReader(session).format(statement.format).options(statement.options);
      const { relation } = await (statement.schema ? reader.schema(statement.schema) : reader).load(undefined, options);
      session.createView(statement.name, () => relation, statement.replace);
      break;
    }
    case "Cache":
      await cacheTable(session, statement, environment, options);
      break;
    case "ClearCache":
      await backend.engine.clearCache();
      break;
    case "DropView":
    case "Uncache": {
      // Looking up a view that does not exist raises the error.
      const isTable =
        statement.kind === "Uncache" && !session.views.peek(statement.name) && session.tables.find(statement.name);
      const view =
        session.views.peek(statement.name) ?? ((statement.ifExists && !isTable) || session.views.get(statement.name));
      if (view !== true)
        await (statement.kind === "DropView" ? session.dropView(statement.name) : backend.engine.uncache(view.plan));
    }
  }
  return undefined;
}

async function cacheTable(
  session: SessionState,
  { name, lazy, query, options }: Statement & { kind: "Cache" },
  environment: Environment,
  action?: ActionOptions,
): Promise<void> {
  const unknown = Object.keys(options).find((key) => key !== "storagelevel");
  if (unknown) throw analysisError("INVALID_OPTIONS", `CACHE TABLE has no option ${unknown}, only storageLevel.`);
  const level = session.storageLevel(options.storagelevel);
  if (query) session.createView(name, definedBy(query, environment), false);
  const table = new DataFrame(session, session.views.get(name));
  session.cache(table.plan, level, name);
  if (!lazy) await table.count(action);
}
