/** `spark.catalog`. The client reads each answer's columns by position. */
import { Catalog } from "../../api/catalog.js";
import { DataFrame } from "../../api/dataframe.js";
import type { SessionState } from "../../api/session-state.js";
import { answer, matching } from "../../api/statements/table-commands.js";
import { createTable } from "../../api/writing/table-writes.js";
import { analysisError, leftOut } from "../../core/common/errors.js";
import type { Datum } from "../../core/data/datum.js";
import { typeName } from "../../core/data/types.js";
import { CATALOG } from "../../driver/catalog/tables.js";
import { functionKind } from "../../expressions/functions/index.js";
import { type Answers, type CatalogMessage, required } from "../messages.js";
import { fieldsOfType, typeFrom } from "../schemas.js";
import { levelFrom } from "../storage-levels.js";
import type { Scope } from "./scope.js";

type Call = (catalog: Catalog, message: CatalogMessage, state: SessionState) => unknown;

const [FLAG, TEXT] = ["value boolean", "value string"];
const DATABASE = "name string, catalog string, description string, locationUri string";
const TABLE =
  "name string, catalog string, namespace array<string>, description string, tableType string, isTemporary boolean";
const COLUMN =
  "name string, description string, dataType string, nullable boolean, isPartition boolean, isBucket boolean, isCluster boolean";

/** The first name is a table's, and the second, if there is one, its database's. */
const tableName = ({ first = "", second }: CatalogMessage): string => (second ? `${second}.${first}` : first);

function databaseRow(name: string, { tables }: SessionState): Datum[] {
  return [name, CATALOG, name === "default" ? "default database" : "", `file:${tables.warehouse.databaseFolder(name)}`];
}

function tableRow(name: string, { views, tables }: SessionState): Datum[] {
  if (views.peek(name)) return [name, null, [], null, "TEMPORARY", true];
  const table = tables.get(name);
  return [table.name, CATALOG, [table.database], table.comment ?? null, table.location ? "EXTERNAL" : "MANAGED", false];
}

function columnRows(name: string, { views, tables }: SessionState): Datum[][] {
  const { partitionBy = [], buckets } = views.peek(name) ? {} : tables.get(name);
  return views
    .get(name)
    .columns.map(({ attribute: { name, type, nullable } }) => [
      name,
      null,
      typeName(type),
      nullable,
      partitionBy.includes(name),
      buckets?.columns.includes(name) ?? false,
      false,
    ]);
}

/** Each call with the columns of its answer. One with a single column gives a value, and one with more gives rows. */
const CALLS: Readonly<Record<string, readonly [columns: string, call: Call]>> = {
  currentCatalog: [TEXT, () => CATALOG],
  listCatalogs: [
    "name string, description string",
    (_, { first }) => matching([CATALOG], first).map((name) => [name, null]),
  ],
  setCurrentCatalog: [
    "",
    (_, { first }) =>
      first === CATALOG || Promise.reject(analysisError("CATALOG_NOT_FOUND", `The only catalog is ${CATALOG}.`)),
  ],
  currentDatabase: [TEXT, (catalog) => catalog.currentDatabase()],
  setCurrentDatabase: ["", (catalog, { first = "" }) => catalog.setCurrentDatabase(first)],
  databaseExists: [FLAG, (_, { first = "" }, { tables }) => tables.findDatabase(first) !== undefined],
  getDatabase: [DATABASE, (_, { first }, state) => [databaseRow(state.tables.databaseNamed(first), state)]],
  listDatabases: [
    DATABASE,
    (catalog, { first }, state) => matching(catalog.listDatabases(), first).map((name) => databaseRow(name, state)),
  ],
  tableExists: [FLAG, (catalog, message) => catalog.tableExists(tableName(message))],
  getTable: [TABLE, (_, message, state) => [tableRow(tableName(message), state)]],
  listTables: [
    TABLE,
    (catalog, { first, second }, state) =>
      matching(catalog.listTables(first), second).map((name) =>
        tableRow(first && !state.views.peek(name) ? `${first}.${name}` : name, state),
      ),
  ],
  listColumns: [COLUMN, (_, message, state) => columnRows(tableName(message), state)],
  functionExists: [
    FLAG,
    (_, { first = "" }, { udfs }) => udfs.has(first.toLowerCase()) || functionKind(first.toLowerCase()) !== undefined,
  ],
  dropTempView: [FLAG, (catalog, { first = "" }) => catalog.dropTempView(first)],
  dropGlobalTempView: [
    FLAG,
    async (_, { first = "" }, { globalViews, backend }) => {
      const view = globalViews.peek(first);
      globalViews.delete(first);
      if (view) await backend.engine.uncache(view.plan);
      return view !== undefined;
    },
  ],
  isCached: [FLAG, (catalog, { first = "" }) => catalog.isCached(first)],
  cacheTable: ["", (catalog, { first = "", level }) => catalog.cacheTable(first, level && levelFrom(level))],
  uncacheTable: ["", (catalog, { first = "" }) => catalog.uncacheTable(first)],
  clearCache: ["", (catalog) => catalog.clearCache()],
  refreshTable: ["", (catalog, { first = "" }) => catalog.refreshTable(first)],
  recoverPartitions: ["", (catalog, { first = "" }) => catalog.refreshTable(first)],
  refreshByPath: ["", (_, { first = "" }, { backend }) => backend.engine.refresh?.(first)],
  createTable: [
    "",
    (_, { name = "", path, format = "parquet", description: comment, schema, options = {} }, state) => {
      const given = Object.fromEntries(
        Object.entries({ ...options, ...(path && { path }) }).map(([key, value]) => [key.toLowerCase(), value]),
      );
      return createTable(state, { name, format, comment, options: given }, schema && fieldsOfType(typeFrom(schema)));
    },
  ],
};

export async function askCatalog(message: Answers["catalog"], { state }: Scope): Promise<DataFrame> {
  const [name, given] = required(Object.entries(message)[0], "a call of the catalog");
  if (!Object.hasOwn(CALLS, name)) throw leftOut(`spark.catalog.${name}`);
  const [columns, call] = CALLS[name];
  const result = await call(new Catalog(state), given, state);
  const rows = columns.includes(",") ? (result as Datum[][]) : columns ? [[result as Datum]] : [];
  return new DataFrame(state, answer(columns || FLAG, rows));
}
