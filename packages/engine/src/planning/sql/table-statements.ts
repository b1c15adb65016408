/** Statements about databases and tables. */
import type { Field } from "../../core/data/types.js";
import type { Buckets, FileOptions } from "../../core/plan/files.js";
import type { Query, Syntax } from "../analyzer/syntax.js";
import { expression } from "./expressions.js";
import { identifier } from "./parameters.js";
import { query, seesQuery } from "./queries.js";
import type { Tokens } from "./tokens.js";
import { columnType, fields } from "./types.js";

export interface CreateTable {
  readonly kind: "CreateTable";
  name: string;
  ifAbsent: boolean;
  format: string;
  options: FileOptions;
  schema?: Field[];
  partitionBy?: string[];
  buckets?: Buckets;
  comment?: string;
  query?: Query;
}

export type TableStatement =
  | CreateTable
  | {
      readonly kind: "Insert";
      readonly name: string;
      readonly overwrite: boolean;
      readonly partition: readonly (readonly [string, Syntax])[];
      readonly columns?: readonly string[];
      readonly query: Query;
    }
  | {
      readonly kind: "WriteFolder";
      readonly path: string;
      readonly format: string;
      readonly options: FileOptions;
      readonly query: Query;
    }
  | { readonly kind: "CreateDatabase"; readonly name: string; readonly ifAbsent: boolean }
  | { readonly kind: "DropDatabase"; readonly name: string; readonly ifExists: boolean; readonly cascade: boolean }
  | { readonly kind: "DropTable"; readonly name: string; readonly ifExists: boolean }
  | { readonly kind: "Analyze"; readonly name: string; readonly scans: boolean }
  | { readonly kind: "Use" | "Refresh" | "Truncate" | "ShowPartitions" | "ShowColumns"; readonly name: string }
  | { readonly kind: "ShowTables" | "ShowDatabases"; readonly database?: string; readonly pattern?: string };

export function qualifiedName(tokens: Tokens): string {
  return identifier(tokens).join(".");
}

/** `(key 'value', ...)` */
export function optionList(tokens: Tokens): FileOptions {
  const entry = (): [string, string] => {
    const key = tokens.peek().kind === "string" ? tokens.next().text : tokens.dottedName().join(".");
    tokens.accept("=");
    const bare = tokens.peek().kind === "number" || tokens.sees("TRUE") || tokens.sees("FALSE");
    return [key.toLowerCase(), bare ? tokens.next().text.toLowerCase() : tokens.string()];
  };
  return Object.fromEntries(tokens.parenthesized(() => tokens.list(entry)));
}

function bucketClause(tokens: Tokens): Buckets {
  const columns = tokens.names();
  const sorted = (): string => {
    const name = tokens.name();
    tokens.accept("ASC");
    return name;
  };
  const sortBy = tokens.accept("SORTED", "BY") ? tokens.parenthesized(() => tokens.list(sorted)) : [];
  tokens.expect("INTO");
  const count = Number(tokens.next().text);
  tokens.expect("BUCKETS");
  return { count, columns, sortBy };
}

function createTable(tokens: Tokens): CreateTable {
  const ifAbsent = tokens.accept("IF", "NOT", "EXISTS");
  const table: CreateTable = {
    kind: "CreateTable",
    ifAbsent,
    name: qualifiedName(tokens),
    format: "parquet",
    options: {},
  };
  if (tokens.sees("(") && !seesQuery(tokens, 1)) table.schema = tokens.parenthesized(() => fields(tokens, columnType));
  const partitionColumn = (): string => {
    const name = tokens.name();
    if (tokens.seesName()) table.schema = [...(table.schema ?? []), { name, type: columnType(tokens), nullable: true }];
    return name;
  };
  for (;;) {
    if (tokens.accept("USING") || tokens.accept("STORED", "AS")) table.format = tokens.name().toLowerCase();
    else if (tokens.accept("OPTIONS")) table.options = { ...table.options, ...optionList(tokens) };
    else if (tokens.accept("LOCATION")) table.options = { ...table.options, path: tokens.string() };
    else if (tokens.accept("COMMENT")) table.comment = tokens.string();
    else if (tokens.accept("PARTITIONED", "BY"))
      table.partitionBy = tokens.parenthesized(() => tokens.list(partitionColumn));
    else if (tokens.accept("CLUSTERED", "BY")) table.buckets = bucketClause(tokens);
    else if (["TBLPROPERTIES", "LIKE", "CLUSTER", "ROW"].includes(tokens.peek().key))
      throw tokens.unsupported(`${tokens.peek().key} in CREATE TABLE`);
    else break;
  }
  if (!tokens.accept("AS") && !seesQuery(tokens) && !tokens.sees("(")) return table;
  if (table.schema)
    throw tokens.error("_LEGACY_ERROR_TEMP_0035", "A table that is made from a query takes its columns from that.");
  return { ...table, query: query(tokens) };
}

function insert(tokens: Tokens): TableStatement {
  const overwrite = tokens.accept("OVERWRITE");
  if (!overwrite) tokens.expect("INTO");
  if (overwrite && tokens.sees("LOCAL", "DIRECTORY")) throw tokens.unsupported("LOCAL DIRECTORY, which is Hive's");
  if (overwrite && tokens.accept("DIRECTORY")) {
    const path = tokens.string();
    tokens.expect("USING");
    const format = tokens.name().toLowerCase();
    const options = tokens.accept("OPTIONS") ? optionList(tokens) : {};
    return { kind: "WriteFolder", path, format, options, query: query(tokens) };
  }
  tokens.accept("TABLE");
  const name = qualifiedName(tokens);
  const entry = (): [string, Syntax][] => {
    const column = tokens.name();
    return tokens.accept("=") ? [[column, expression(tokens)]] : [];
  };
  const partition = tokens.accept("PARTITION") ? tokens.parenthesized(() => tokens.list(entry)).flat() : [];
  if (tokens.sees("BY", "NAME")) throw tokens.unsupported("BY NAME; list the columns");
  const columns = tokens.sees("(") && !seesQuery(tokens, 1) ? tokens.names() : undefined;
  return { kind: "Insert", name, overwrite, partition, columns, query: query(tokens) };
}

export function tableStatement(tokens: Tokens): TableStatement | undefined {
  const about = (verb: string, ...nouns: string[]): boolean => nouns.some((noun) => tokens.accept(verb, noun));
  const pattern = (): string | undefined =>
    tokens.accept("LIKE") || tokens.peek().kind === "string" ? tokens.string() : undefined;
  if (about("CREATE", "TABLE") || tokens.accept("CREATE", "EXTERNAL", "TABLE")) return createTable(tokens);
  if (tokens.accept("INSERT")) return insert(tokens);
  if (about("CREATE", "DATABASE", "SCHEMA"))
    return { kind: "CreateDatabase", ifAbsent: tokens.accept("IF", "NOT", "EXISTS"), name: qualifiedName(tokens) };
  if (about("DROP", "DATABASE", "SCHEMA")) {
    return {
      kind: "DropDatabase",
      ifExists: tokens.accept("IF", "EXISTS"),
      name: qualifiedName(tokens),
      cascade: tokens.acceptOne("CASCADE", "RESTRICT") === "CASCADE",
    };
  }
  if (about("DROP", "TABLE")) {
    const statement = {
      kind: "DropTable",
      ifExists: tokens.accept("IF", "EXISTS"),
      name: qualifiedName(tokens),
    } as const;
    tokens.accept("PURGE");
    return statement;
  }
  if (about("ANALYZE", "TABLE")) {
    const name = qualifiedName(tokens);
    if (tokens.sees("PARTITION")) throw tokens.unsupported("Statistics of single partitions");
    tokens.expect("COMPUTE", "STATISTICS");
    if (tokens.sees("FOR")) throw tokens.unsupported("Statistics of columns, which only the cost-based optimizer uses");
    return { kind: "Analyze", name, scans: !tokens.accept("NOSCAN") };
  }
  if (about("USE", "DATABASE", "SCHEMA") || tokens.accept("USE")) return { kind: "Use", name: qualifiedName(tokens) };
  if (about("REFRESH", "TABLE") || about("REPAIR", "TABLE") || tokens.accept("MSCK", "REPAIR", "TABLE"))
    return { kind: "Refresh", name: qualifiedName(tokens) };
  if (about("TRUNCATE", "TABLE")) return { kind: "Truncate", name: qualifiedName(tokens) };
  if (about("SHOW", "PARTITIONS")) return { kind: "ShowPartitions", name: qualifiedName(tokens) };
  if (about("SHOW", "COLUMNS") && tokens.acceptOne("IN", "FROM"))
    return { kind: "ShowColumns", name: qualifiedName(tokens) };
  if (about("SHOW", "DATABASES", "SCHEMAS")) return { kind: "ShowDatabases", pattern: pattern() };
  if (!about("SHOW", "TABLES")) return undefined;
  return { kind: "ShowTables", database: tokens.acceptOne("IN", "FROM") && qualifiedName(tokens), pattern: pattern() };
}
