/** Runs the statements about databases and tables. */
import { dirname, relative } from "node:path";
import { analysisError } from "../../core/common/errors.js";
import { sum } from "../../core/common/units.js";
import type { Datum } from "../../core/data/datum.js";
import { typeName } from "../../core/data/types.js";
import { listingOf, type Table } from "../../driver/catalog/tables.js";
import { resolveQuery } from "../../planning/analyzer/queries.js";
import type { Environment, Relation } from "../../planning/analyzer/relation.js";
import { Resolver } from "../../planning/analyzer/resolver.js";
import { localRows, oneRow } from "../../planning/analyzer/sources.js";
import type { TableStatement } from "../../planning/sql/table-statements.js";
import { parseSchema } from "../../planning/sql/types.js";
import { DataFrame } from "../dataframe.js";
import type { ActionOptions, SessionState } from "../session-state.js";
import { createTable, insert, saveAsTable } from "../writing/table-writes.js";

/** In a pattern, `*` is any text and `|` parts the choices. */
export function matching(names: readonly string[], pattern = "*"): string[] {
  const expression = pattern
    .trim()
    .replace(/[^\w*|]/g, "\\$&")
    .replaceAll("*", ".*");
  return names.filter((name) => new RegExp(`^(?:${expression})$`, "i").test(name));
}

export function answer(columns: string, rows: readonly Datum[][]): Relation {
  return localRows(parseSchema(columns), rows);
}

/** The rows that DESCRIBE adds below a table's columns. */
export function detailsOf(table: Table, { tables }: SessionState, extended: boolean): Datum[][] {
  const { partitionBy, buckets, schema } = table;
  const folders = schema
    .slice(schema.length - partitionBy.length)
    .map(({ name, type }) => [name, typeName(type), null]);
  const partitions =
    folders.length > 0 ? [["# Partition Information", "", ""], ["# col_name", "data_type", "comment"], ...folders] : [];
  if (!extended) return partitions;
  const statistics = tables.statisticsOf(table, tables.sourceOf(table));
  const listed = (names?: readonly string[]): string | undefined =>
    names && `[${names.map((name) => `\`${name}\``).join(", ")}]`;
  const facts = {
    Database: table.database,
    Table: table.name,
    Type: table.location ? "EXTERNAL" : "MANAGED",
    Provider: table.format,
    "Num Buckets": buckets?.count,
    "Bucket Columns": listed(buckets?.columns),
    "Sort Columns": listed(buckets?.sortBy),
    Comment: table.comment,
    Statistics:
      statistics && `${statistics.bytes} bytes${statistics.rows === undefined ? "" : `, ${statistics.rows} rows`}`,
    Location: `file:${table.path}`,
  };
  const details = Object.entries(facts).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value), ""]],
  );
  return [...partitions, ["", "", ""], ["# Detailed Table Information", "", ""], ...details];
}

async function dropTable(session: SessionState, table: Table): Promise<void> {
  await session.backend.engine.forget?.(table.path);
  session.tables.warehouse.drop(table, table);
}

export async function runOnCatalog(
  session: SessionState,
  statement: TableStatement,
  environment: Environment,
  action?: ActionOptions,
): Promise<Relation | undefined> {
  // DROP TABLE and REFRESH TABLE take a view too, and so work without a warehouse.
  if ((statement.kind === "DropTable" || statement.kind === "Refresh") && session.views.peek(statement.name)) {
    if (statement.kind === "DropTable") await session.dropView(statement.name);
    return undefined;
  }
  const { tables } = session;
  const { warehouse } = tables;
  switch (statement.kind) {
    case "CreateTable": {
      const { query, ifAbsent, name, schema } = statement;
      if (ifAbsent && tables.find(name)) break;
      if (query) await saveAsTable(session, resolveQuery(query, environment).plan, statement, "errorifexists", action);
      else await createTable(session, statement, schema, action);
      break;
    }
    case "Insert": {
      const resolver = new Resolver(oneRow(), environment);
      const partition = statement.partition.map(([name, value]) => [name, resolver.resolve(value)] as const);
      await insert(
        session,
        tables.get(statement.name),
        resolveQuery(statement.query, environment).plan,
        { ...statement, partition },
        action,
      );
      break;
    }
    case "WriteFolder": {
      const { path, format, options, query } = statement;
      const rows = new DataFrame(session, resolveQuery(query, environment));
      await rows.write.format(format).options(options).mode("overwrite").save(path, action);
      break;
    }
    case "Truncate": {
      const table = tables.get(statement.name);
      if (table.location) throw analysisError("_LEGACY_ERROR_TEMP_1266", "An external table cannot be truncated.");
      await insert(
        session,
        table,
        localRows(table.schema, []).plan,
        { overwrite: true, options: { partitionoverwritemode: "static" } },
        action,
      );
      break;
    }
    case "DropTable":
      if (!statement.ifExists || tables.find(statement.name)) await dropTable(session, tables.get(statement.name));
      break;
    case "Refresh":
      await session.backend.engine.refresh?.(tables.get(statement.name).path);
      break;
    case "Analyze": {
      const table = tables.get(statement.name);
      const source = tables.sourceOf(table);
      const rows = statement.scans
        ? await new DataFrame(session, environment.table(statement.name)).count(action)
        : undefined;
      warehouse.setStatistics(table, {
        listing: listingOf(source),
        bytes: sum(source.files.map(({ length }) => length)),
        rows,
      });
      break;
    }
    case "CreateDatabase":
      if (!tables.findDatabase(statement.name)) warehouse.createDatabase(statement.name.toLowerCase());
      else if (!statement.ifAbsent)
        throw analysisError("SCHEMA_ALREADY_EXISTS", `The database \`${statement.name}\` already exists.`);
      break;
    case "DropDatabase": {
      if (statement.ifExists && !tables.findDatabase(statement.name)) break;
      const database = tables.databaseNamed(statement.name);
      const names = warehouse.tablesIn(database);
      if (database === "default")
        throw analysisError("UNSUPPORTED_FEATURE.DROP_DATABASE", "The default database cannot be dropped.");
      if (names.length > 0 && !statement.cascade)
        throw analysisError("SCHEMA_NOT_EMPTY", `\`${database}\` still has tables.`, "Add CASCADE to drop them too.");
      for (const name of names) await dropTable(session, tables.get(`${database}.${name}`));
      warehouse.dropDatabase(database);
      break;
    }
    case "Use":
      tables.database = tables.databaseNamed(statement.name);
      break;
    case "ShowDatabases":
      return answer(
        "namespace string NOT NULL",
        matching(warehouse.databases, statement.pattern).map((name) => [name]),
      );
    case "ShowTables": {
      const database = tables.databaseNamed(statement.database);
      const stored = matching(warehouse.tablesIn(database), statement.pattern).map((name) => [database, name, false]);
      const views = matching(session.views.names.sort(), statement.pattern).map((name) => ["", name, true]);
      return answer("namespace string NOT NULL, tableName string NOT NULL, isTemporary boolean NOT NULL", [
        ...stored,
        ...views,
      ]);
    }
    case "ShowColumns":
      return answer(
        "col_name string NOT NULL",
        environment.table(statement.name).columns.map(({ attribute }) => [attribute.name]),
      );
    case "ShowPartitions": {
      const table = tables.get(statement.name);
      if (table.partitionBy.length === 0)
        throw analysisError(
          "INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY",
          `\`${table.name}\` is not partitioned.`,
        );
      const folders = new Set(tables.sourceOf(table).files.map(({ path }) => relative(table.path, dirname(path))));
      return answer(
        "partition string NOT NULL",
        [...folders].sort().map((folder) => [folder]),
      );
    }
  }
  return undefined;
}
