/** Queries: WITH, set operators, SELECT and the clauses that follow it. */

import { checkSetCount, cubeSets, rollupSets } from "../analyzer/grouping/aggregates.js";
import type { CommonTable } from "../analyzer/syntax.js";
import {
  type GroupingSyntax,
  type HintSyntax,
  type Query,
  STAR,
  type Syntax,
  type WindowSyntax,
} from "../analyzer/syntax.js";
import { expression, expressions, namedExpression, sortKeys } from "./expressions.js";
import { fromClause, inlineTable } from "./tables.js";
import type { Tokens } from "./tokens.js";
import { windowOrName } from "./windows.js";

export function seesQuery(tokens: Tokens, ahead = 0): boolean {
  const { key } = tokens.peek(ahead);
  if (key === "TABLE") return tokens.seesName(ahead + 1);
  if (key === "VALUES") return ![")", ",", "."].includes(tokens.peek(ahead + 1).key);
  return key === "SELECT" || key === "WITH";
}

export function query(tokens: Tokens): Query {
  return tokens.nested((): Query => {
    if (!tokens.accept("WITH")) return queryFrom(tokens, primary(tokens));
    const isRecursive = tokens.accept("RECURSIVE");
    const taken = new Set<string>();
    const tables = tokens.list((): CommonTable => {
      if (taken.has(tokens.peek().text.toLowerCase()))
        throw tokens.error("DUPLICATED_CTE_NAMES", "WITH defines this name twice.");
      const name = tokens.name();
      taken.add(name.toLowerCase());
      const columns = tokens.sees("(") && !seesQuery(tokens, 1) ? tokens.names() : undefined;
      const levels = tokens.accept("MAX", "RECURSION", "LEVEL") ? Number(tokens.next().text) : undefined;
      if (Number.isNaN(levels)) throw tokens.expected("a number of rounds before this");
      tokens.accept("AS");
      return {
        name,
        columns,
        query: tokens.parenthesized(() => query(tokens)),
        recursion: isRecursive ? { levels } : undefined,
      };
    });
    return { kind: "With", tables, body: queryFrom(tokens, primary(tokens)) };
  });
}

/** The rest of a query whose first operand has been read. INTERSECT binds tighter than UNION and EXCEPT. */
export function queryFrom(tokens: Tokens, first: Query): Query {
  const intersections = (start: Query): Query => setChain(tokens, start, ["INTERSECT"], () => primary(tokens));
  const body = setChain(tokens, intersections(first), ["UNION", "EXCEPT", "MINUS"], () =>
    intersections(primary(tokens)),
  );
  return arranged(tokens, body);
}

function setChain(tokens: Tokens, first: Query, keywords: string[], next: () => Query): Query {
  let left = first;
  let inputs: Query[] = [];
  for (let keyword = tokens.acceptOne(...keywords); keyword; keyword = tokens.acceptOne(...keywords)) {
    const operator = keyword === "UNION" ? "union" : keyword === "INTERSECT" ? "intersect" : "except";
    const all = tokens.acceptOne("ALL", "DISTINCT") === "ALL";
    // A run of like unions is one node, however long.
    if (
      left !== first &&
      left.kind === "Set" &&
      operator === "union" &&
      left.operator === operator &&
      left.all === all
    ) {
      inputs.push(next());
    } else {
      inputs = [left, next()];
      left = { kind: "Set", operator, all, inputs };
    }
  }
  return left;
}

function primary(tokens: Tokens): Query {
  if (tokens.sees("(")) return tokens.parenthesized(() => query(tokens));
  if (tokens.sees("VALUES")) return inlineTable(tokens);
  if (tokens.accept("TABLE")) return { kind: "Table", name: tokens.dottedName().join(".") };
  const leading = tokens.accept("FROM") ? fromClause(tokens) : undefined;
  if (tokens.sees("|>")) throw tokens.unsupported("pipe syntax");
  if (!tokens.accept("SELECT")) throw tokens.expected("SELECT");
  const hints = hintList(tokens);
  const distinct = tokens.acceptOne("DISTINCT", "ALL") === "DISTINCT";
  const items = tokens.list(() => namedExpression(tokens));
  const from = leading ?? (tokens.accept("FROM") ? fromClause(tokens) : undefined);
  const where = tokens.accept("WHERE") ? expression(tokens) : undefined;
  const grouping = tokens.accept("GROUP", "BY") ? groupBy(tokens) : undefined;
  const having = tokens.accept("HAVING") ? expression(tokens) : undefined;
  const windows = windowClause(tokens);
  if (tokens.sees("QUALIFY"))
    throw tokens.error("PARSE_SYNTAX_ERROR", "Spark 4.1 has no QUALIFY. Filter in an outer query.");
  return { kind: "Select", hints, distinct, items, from, where, grouping, having, windows };
}

function hintList(tokens: Tokens): HintSyntax[] {
  const hints: HintSyntax[] = [];
  while (tokens.accept("/*+")) {
    while (!tokens.accept("*", "/")) {
      const name = tokens.name();
      const args = tokens.sees("(") ? tokens.parenthesized(() => (tokens.sees(")") ? [] : expressions(tokens))) : [];
      hints.push({ name, args });
      tokens.accept(",");
    }
  }
  return hints;
}

function windowClause(tokens: Tokens): Map<string, WindowSyntax> {
  const windows = new Map<string, WindowSyntax>();
  if (!tokens.accept("WINDOW")) return windows;
  tokens.list(() => {
    const start = tokens.peek();
    const name = tokens.name().toLowerCase();
    tokens.expect("AS");
    const given = windowOrName(tokens);
    const window = typeof given === "string" ? windows.get(given.toLowerCase()) : given;
    if (window && !windows.has(name)) return windows.set(name, window);
    const problem = window ? "This window is defined twice." : "This window names one that is not defined before it.";
    throw tokens.error("INVALID_SQL_SYNTAX.INVALID_WINDOW_REFERENCE", problem, start);
  });
  return windows;
}

/** A bare whole number is a position in the select list. */
function keyOrPosition(tokens: Tokens): Syntax {
  const key = expression(tokens);
  return key.kind === "Literal" && key.type.kind === "int" ? { kind: "Position", position: key.value as number } : key;
}

function groupBy(tokens: Tokens): GroupingSyntax {
  if (tokens.accept("ALL")) return { keys: [], all: true };
  const keys: Syntax[] = [];
  let analytic = false;
  const key = (): number => keys.push(keyOrPosition(tokens)) - 1;
  const set = (): number[] =>
    tokens.sees("(") ? tokens.parenthesized(() => (tokens.sees(")") ? [] : tokens.list(key))) : [key()];
  const combinations = (keyword: string, parts: number[][]): number[][] =>
    (keyword === "CUBE" ? cubeSets : rollupSets)(parts.length).map((chosen) => chosen.flatMap((part) => parts[part]));
  const element = (plain: () => number[]): number[][] => {
    const keyword = tokens.peek(1).key === "(" ? tokens.acceptOne("ROLLUP", "CUBE") : undefined;
    if (!keyword && !tokens.accept("GROUPING", "SETS")) return [plain()];
    analytic = true;
    if (keyword)
      return combinations(
        keyword,
        tokens.parenthesized(() => tokens.list(set)),
      );
    return tokens.nested(() => tokens.parenthesized(() => tokens.list(() => element(set)).flat()));
  };
  const elements = tokens.list(() => element(() => [key()]));
  if (!analytic && tokens.sees("GROUPING", "SETS")) return { keys, sets: element(set) };
  if (!analytic && (tokens.sees("WITH", "ROLLUP") || tokens.sees("WITH", "CUBE"))) {
    tokens.next();
    return { keys, sets: combinations(tokens.next().key, elements.flat()) };
  }
  if (!analytic) return { keys };
  checkSetCount(elements.reduce((count, sets) => count * sets.length, 1));
  return {
    keys,
    sets: elements.reduce((sets, more) => sets.flatMap((some) => more.map((rest) => [...some, ...rest]))),
  };
}

function arranged(tokens: Tokens, input: Query): Query {
  const keys = (): Syntax[] => sortKeys(tokens, () => (tokens.accept("ALL") ? STAR : keyOrPosition(tokens)));
  const orderBy = tokens.accept("ORDER", "BY") ? keys() : [];
  const ordered = orderBy.length > 0;
  const clusterBy = !ordered && tokens.accept("CLUSTER", "BY") ? expressions(tokens) : undefined;
  const distributeBy = clusterBy ?? (!ordered && tokens.accept("DISTRIBUTE", "BY") ? expressions(tokens) : []);
  const sortBy = clusterBy ?? (!ordered && tokens.accept("SORT", "BY") ? keys() : []);
  const limit = tokens.accept("LIMIT") && !tokens.accept("ALL") ? expression(tokens) : undefined;
  const offset = tokens.accept("OFFSET") ? expression(tokens) : undefined;
  if (tokens.sees("|>")) throw tokens.unsupported("pipe syntax");
  const plain = !ordered && distributeBy.length + sortBy.length === 0 && !limit && !offset;
  return plain ? input : { kind: "Arranged", input, orderBy, distributeBy, sortBy, limit, offset };
}
