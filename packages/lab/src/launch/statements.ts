/** Where a quote or comment ends, given what opened it and the position after that. One left open runs to the end. */
function endOf(script: string, opener: string, from: number): number {
  let depth = 1;
  for (let at = from; at < script.length; at++) {
    if (opener === "--") {
      if (script[at] === "\n") return at;
    } else if (opener === "/*") {
      if (script.startsWith("/*", at)) [depth, at] = [depth + 1, at + 1];
      else if (script.startsWith("*/", at)) [depth, at] = [depth - 1, at + 1];
      if (depth === 0) return at + 1;
    } else if (script[at] === opener.at(-1)) return at + 1;
    else if (script[at] === "\\" && /^["']/.test(opener)) at++;
  }
  return -1;
}

/**
 * Cuts a script at the semicolons outside quotes and comments. Each statement is put back at its own line and
 * column, so that a syntax error's position is its position in the script.
 */
export function splitStatements(script: string): string[] {
  const statements: string[] = [];
  const token = /--|\/\*|\b[rR]["']|\S/g;
  let start = -1;
  let [counted, line, lineStart] = [0, 0, 0];
  const cut = (end: number): void => {
    if (start < 0) return;
    for (; counted < start; counted++) if (script[counted] === "\n") [line, lineStart] = [line + 1, counted + 1];
    statements.push("\n".repeat(line) + " ".repeat(start - lineStart) + script.slice(start, end));
    start = -1;
  };
  for (let match = token.exec(script); match; match = token.exec(script)) {
    const [found] = match;
    const end = /^(--|\/\*)|["'`]$/.test(found) ? endOf(script, found, token.lastIndex) : token.lastIndex;
    const comment = found === "--" || (found === "/*" && end >= 0);
    if (found === ";") cut(match.index);
    else if (start < 0 && !comment) start = match.index;
    token.lastIndex = end < 0 ? script.length : end;
  }
  cut(script.length);
  return statements;
}
