/** Parameter markers, and the IDENTIFIER clause. A parameter is a value that joins the parsed tree, and never SQL text. */

import type { Syntax } from "../analyzer/syntax.js";
import { expression } from "./expressions.js";
import { parseColumnName } from "./statements.js";
import type { Tokens } from "./tokens.js";

/** `?` or `:name`. */
export function parameter(tokens: Tokens): Syntax {
  const marker = tokens.next();
  const { parameters, markers } = tokens;
  // A marker may be read twice, when the parser tries two readings.
  if (marker.key === "?" && !markers.includes(marker)) markers.push(marker);
  const key = marker.key === "?" ? String(markers.indexOf(marker)) : tokens.name();
  const value = parameters.get(key);
  if (value) return value;
  const problem = `No value was given for the parameter ${marker.key === "?" ? Number(key) + 1 : `:${key}`}.`;
  throw tokens.error("UNBOUND_SQL_PARAMETER", problem, marker);
}

/** The key of a session variable's value among the parameters. IDENTIFIER needs it before there is a plan. */
export function variableKey(name: string): string {
  return `variable ${name.toLowerCase()}`;
}

/** A dotted name, as it is or as `IDENTIFIER('a.b')`. */
export function identifier(tokens: Tokens): readonly string[] {
  if (!tokens.sees("IDENTIFIER", "(")) return tokens.dottedName();
  const start = tokens.next();
  const textOf = (syntax: Syntax): string => {
    if (syntax.kind === "Literal" && typeof syntax.value === "string") return syntax.value;
    const declared =
      syntax.kind === "Name" &&
      tokens.parameters.get(variableKey(syntax.parts.join(".").replace(/^(system\.)?session\./i, "")));
    if (declared) return textOf(declared);
    if (syntax.kind === "Apply" && syntax.name === "concat") return syntax.args.map(textOf).join("");
    throw tokens.error(
      "NOT_A_CONSTANT_STRING.NOT_CONSTANT",
      "IDENTIFIER takes strings, parameters and variables, joined by ||.",
      start,
    );
  };
  const name = parseColumnName(textOf(tokens.parenthesized(() => expression(tokens))));
  if (name.kind === "Name") return name.parts;
  throw tokens.error("PARSE_SYNTAX_ERROR", "* is not a name.", start);
}
