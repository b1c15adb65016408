/** Statements: a query, or a command about views, caches and settings. */

import { analysisError } from "../../core/common/errors.js";
import type { Configuration } from "../../core/config/configuration.js";
import type { Field } from "../../core/data/types.js";
import { toText } from "../../expressions/values/local-values.js";
import type { FileQuery, NameSyntax, Query, StarSyntax, Syntax } from "../analyzer/syntax.js";
import type { ExplainMode } from "../explain/explain.js";
import { namedExpression } from "./expressions.js";
import { query, seesQuery } from "./queries.js";
import { optionList, qualifiedName, type TableStatement, tableStatement } from "./table-statements.js";
import type { Parameters } from "./tokens.js";
import { parseWhole, type Tokens } from "./tokens.js";
import { fields } from "./types.js";
import { type VariableStatement, variableStatement } from "./variable-statements.js";
import { substituteVariables } from "./variables.js";

type Options = Readonly<Record<string, string>>;

interface View {
  readonly name: string;
  readonly replace: boolean;
}

export type Statement =
  | { readonly kind: "Catalog"; readonly statement: TableStatement }
  | { readonly kind: "Variables"; readonly statement: VariableStatement }
  | { readonly kind: "Query"; readonly query: Query }
  | { readonly kind: "Explain"; readonly query: Query; readonly mode: ExplainMode }
  | { readonly kind: "Describe"; readonly query: Query; readonly extended: boolean }
  | (View & { readonly kind: "CreateView"; readonly query: Query })
  | (View & {
      readonly kind: "CreateFileView";
      readonly format: string;
      readonly schema?: Field[];
      readonly options: Options;
    })
  | { readonly kind: "DropView" | "Uncache"; readonly name: string; readonly ifExists: boolean }
  | {
      readonly kind: "Cache";
      readonly name: string;
      readonly lazy: boolean;
      readonly options: Options;
      readonly query?: Query;
    }
  | { readonly kind: "Set"; readonly key?: string; readonly value?: string }
  | { readonly kind: "Reset"; readonly key: string }
  | { readonly kind: "ClearCache" | "ShowViews" };

const OTHER_STATEMENTS = new Set(
  `ADD ALTER ANALYZE BEGIN CALL COMMENT CREATE DELETE DROP EXECUTE GRANT INSERT LIST LOAD MERGE MSCK REFRESH
   REPAIR REPLACE SHOW TRUNCATE UPDATE USE`.split(/\s+/),
);

function statement(tokens: Tokens): Statement {
  const start = tokens.peek();
  const second = start.kind === "word" ? tokens.peek(1).key : "";
  const aboutVariables = variableStatement(tokens);
  if (aboutVariables) return { kind: "Variables", statement: aboutVariables };
  const aboutTables = tableStatement(tokens);
  if (aboutTables) return { kind: "Catalog", statement: aboutTables };
  if (tokens.accept("EXPLAIN")) {
    if (tokens.sees("CODEGEN") || tokens.sees("LOGICAL")) throw tokens.unsupported(`EXPLAIN ${second}`);
    const mode = (tokens.acceptOne("EXTENDED", "COST", "FORMATTED") ?? "SIMPLE").toLowerCase() as ExplainMode;
    return { kind: "Explain", mode, query: query(tokens) };
  }
  if (tokens.acceptOne("DESCRIBE", "DESC")) {
    tokens.acceptOne("QUERY", "TABLE");
    const extended = tokens.peek(1).kind !== "end" && tokens.acceptOne("EXTENDED", "FORMATTED") !== undefined;
    return {
      kind: "Describe",
      extended,
      query: seesQuery(tokens) ? query(tokens) : { kind: "Table", name: qualifiedName(tokens) },
    };
  }
  if (tokens.accept("CREATE")) return createView(tokens);
  if (tokens.accept("CACHE")) return cacheTable(tokens);
  if (tokens.accept("DROP", "VIEW") || tokens.accept("UNCACHE", "TABLE")) {
    return {
      kind: start.key === "DROP" ? "DropView" : "Uncache",
      ifExists: tokens.accept("IF", "EXISTS"),
      name: qualifiedName(tokens),
    };
  }
  if (tokens.accept("CLEAR", "CACHE")) return { kind: "ClearCache" };
  if (tokens.accept("SHOW", "VIEWS")) return { kind: "ShowViews" };
  if (tokens.accept("SET", "TIME", "ZONE"))
    return { kind: "Set", key: "spark.sql.session.timeZone", value: tokens.string() };
  if (tokens.accept("SET")) return setting(tokens);
  if (tokens.accept("RESET")) return { kind: "Reset", key: settingKey(tokens) };
  if (OTHER_STATEMENTS.has(start.key)) throw tokens.unsupported(`${start.key} statements of this kind`);
  if (start.kind === "end") throw tokens.error("PARSE_EMPTY_STATEMENT", "Syntax error, unexpected empty statement.");
  return { kind: "Query", query: query(tokens) };
}

function setting(tokens: Tokens): Statement {
  if (!tokens.seesName()) return { kind: "Set" };
  const key = settingKey(tokens);
  if (!tokens.sees("=")) return { kind: "Set", key };
  const value = tokens
    .rest()
    .replace(/[;\s]+$/, "")
    .trim();
  // A variable keeps its quotes, which make it a string where it is used. None of Spark's SQL settings takes any.
  const quoted = key.startsWith("spark.sql.") ? /^(['"`]).*\1$/s : /^`.*`$/s;
  return { kind: "Set", key, value: quoted.test(value) ? value.slice(1, -1) : value };
}

function settingKey(tokens: Tokens): string {
  const parts = tokens.list(() => tokens.dottedName().join("."), ":");
  return parts.join(":").replace(/^hivevar:/, "");
}

function options(tokens: Tokens): Options {
  return tokens.accept("OPTIONS") ? optionList(tokens) : {};
}

function createView(tokens: Tokens): Statement {
  const replace = tokens.accept("OR", "REPLACE");
  if (!tokens.acceptOne("TEMP", "TEMPORARY"))
    throw tokens.unsupported("this CREATE statement; it has CREATE TABLE, DATABASE and TEMP VIEW");
  tokens.expect("VIEW");
  const name = tokens.name();
  const typed = tokens.sees("(") && tokens.seesName(2);
  const schema = typed ? tokens.parenthesized(() => fields(tokens)) : undefined;
  if (typed || tokens.sees("USING")) {
    tokens.expect("USING");
    return {
      kind: "CreateFileView",
      name,
      replace,
      schema,
      format: tokens.name().toLowerCase(),
      options: options(tokens),
    };
  }
  const columns = tokens.sees("(") ? tokens.names() : undefined;
  tokens.expect("AS");
  return { kind: "CreateView", name, replace, query: { kind: "Aliased", input: query(tokens), columns } };
}

function cacheTable(tokens: Tokens): Statement {
  const lazy = tokens.accept("LAZY");
  tokens.expect("TABLE");
  const cache = { kind: "Cache", lazy, name: qualifiedName(tokens), options: options(tokens) } as const;
  return tokens.accept("AS") || tokens.sees("(") || seesQuery(tokens) ? { ...cache, query: query(tokens) } : cache;
}

export function parseStatement(
  sql: string,
  conf?: Configuration,
  parameters?: Parameters,
): { statement: Statement; files: readonly FileQuery[] } {
  return parseWhole(
    conf ? substituteVariables(sql, conf) : sql,
    (tokens) => ({
      statement: statement(tokens),
      files: tokens.files,
    }),
    parameters,
  );
}

/** An expression with an optional alias, as `expr` and `selectExpr` take it. */
export function parseExpression(sql: string, conf?: Configuration): Syntax {
  return parseWhole(conf ? substituteVariables(sql, conf) : sql, namedExpression);
}

/** The argument of `col`: dots separate the parts of a name, unless they are between backticks. */
export function parseColumnName(name: string): NameSyntax | StarSyntax {
  toText(name, "A column's name");
  const parts: string[] = [];
  const part = /(?:`((?:[^`]|``)*)`|([^.`]+))(\.(?!$)|$)/y;
  for (let match = part.exec(name); match; match = part.exec(name)) {
    if (match[3] === "" && match[2] === "*") return { kind: "Star", qualifier: parts };
    parts.push(match[2] ?? match[1].replaceAll("``", "`"));
    if (match[3] === "") return { kind: "Name", parts };
  }
  const hint = "Put a name that holds dots between backticks, and double the backticks in it.";
  throw analysisError("INVALID_ATTRIBUTE_NAME_SYNTAX", `Syntax error in the column name "${name}".`, hint);
}
