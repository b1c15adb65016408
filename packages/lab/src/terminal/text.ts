/** Writing for a terminal. */
import { relative } from "node:path";
import { styleText } from "node:util";

type Style = "bold" | "dim" | "red" | "green" | "yellow" | "blue" | "cyan" | "magenta";

/** Text from a log or a data file must not move the cursor or retitle the window. */
export function plain(text: string): string {
  return text.replace(/[\n\t]/g, " ").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export function note(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Breaks text into lines that fit the terminal. The first starts with `lead`, and the others are indented to match. */
export function wrap(lead: string, text: string): string {
  const width = Math.max(30, Math.min(process.stdout.columns || 110, 110) - lead.length);
  const lines = plain(text).match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g")) ?? [""];
  return lines.map((line, index) => (index === 0 ? lead : " ".repeat(lead.length)) + line).join("\n");
}

/** Rows under a heading row, in columns. The columns named in `right` are aligned as numbers. */
export function table(rows: readonly (readonly string[])[], right: readonly number[] = []): string {
  const cells = rows.map((row) => row.map(plain));
  const widths = cells[0].map((_, column) => cells.reduce((width, row) => Math.max(width, row[column].length), 0));
  const [heading, ...body] = cells.map((row) =>
    row
      .map((cell, column) => (right.includes(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column])))
      .join("   ")
      .trimEnd(),
  );
  return [paint("bold", heading), paint("dim", widths.map((width) => "─".repeat(width)).join("   ")), ...body].join(
    "\n",
  );
}

/** A path from the current folder, if it is inside it. */
export function shortPath(path: string): string {
  const near = relative(".", path);
  return near.startsWith("..") ? path : near;
}
