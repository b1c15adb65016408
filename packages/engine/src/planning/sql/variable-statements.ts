/** DECLARE, SET VAR and DROP TEMPORARY VARIABLE. */
import type { DataType } from "../../core/data/types.js";
import type { Query, Syntax } from "../analyzer/syntax.js";
import { expression } from "./expressions.js";
import { query } from "./queries.js";
import type { Tokens } from "./tokens.js";
import { dataType } from "./types.js";

/** The parts of a name such as `session.day`. */
export type VariableName = readonly string[];

export type VariableStatement =
  | {
      readonly kind: "Declare";
      readonly names: readonly VariableName[];
      readonly replace: boolean;
      readonly type?: DataType;
      readonly initial?: Syntax;
    }
  /** A variable without a value goes back to its default. */
  | {
      readonly kind: "Assign";
      readonly names: readonly VariableName[];
      readonly values: readonly (Syntax | undefined)[];
    }
  | { readonly kind: "AssignRow"; readonly names: readonly VariableName[]; readonly query: Query }
  | { readonly kind: "DropVariable"; readonly name: VariableName; readonly ifExists: boolean };

const KEYWORDS = ["VAR", "VARIABLE"];

/** Undefined, with nothing read, for a statement of another kind. */
export function variableStatement(tokens: Tokens): VariableStatement | undefined {
  if (tokens.accept("DECLARE")) return declaration(tokens);
  for (const keyword of KEYWORDS) {
    // `SET var = 1` is about a setting of that name.
    if ((tokens.seesName(2) || tokens.peek(2).key === "(") && tokens.accept("SET", keyword)) return assignment(tokens);
    if (tokens.accept("DROP", "TEMPORARY", keyword) || tokens.accept("DROP", "TEMP", keyword))
      return { kind: "DropVariable", ifExists: tokens.accept("IF", "EXISTS"), name: tokens.dottedName() };
    if (tokens.accept("DROP", keyword)) throw tokens.expected(`DROP TEMPORARY ${keyword}`);
  }
  return undefined;
}

function declaration(tokens: Tokens): VariableStatement {
  const replace = tokens.accept("OR", "REPLACE");
  if (tokens.seesName(1)) tokens.acceptOne(...KEYWORDS);
  const names = tokens.list(() => tokens.dottedName());
  const type = tokens.seesName() && !tokens.sees("DEFAULT") ? dataType(tokens) : undefined;
  const initial = tokens.acceptOne("DEFAULT", "=") && expression(tokens);
  if (type || initial) return { kind: "Declare", names, replace, type, initial };
  throw tokens.error("INVALID_SQL_SYNTAX.VARIABLE_TYPE_OR_DEFAULT_REQUIRED", "A variable needs a type or a default.");
}

function assignment(tokens: Tokens): VariableStatement {
  if (tokens.sees("(")) {
    const names = tokens.parenthesized(() => tokens.list(() => tokens.dottedName()));
    tokens.expect("=");
    return { kind: "AssignRow", names, query: tokens.parenthesized(() => query(tokens)) };
  }
  const pairs = tokens.list(() => {
    const name = tokens.dottedName();
    tokens.expect("=");
    return { name, value: tokens.accept("DEFAULT") ? undefined : expression(tokens) };
  });
  return { kind: "Assign", names: pairs.map(({ name }) => name), values: pairs.map(({ value }) => value) };
}
