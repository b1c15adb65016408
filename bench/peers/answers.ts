/** How answers are summed up, and when two are the same. */
import type { Answer, Columns, Sink } from "./workload.js";

/** Sums of doubles differ in their last digits with the order of the rows. */
const RELATIVE_TOLERANCE = 1e-9;

function weight(name: string, type: string): string {
  if (type === "string") return `octet_length(${name})`;
  if (type === "date") return `year(${name})`;
  return type.startsWith("array") ? `size(${name})` : name;
}

/** Spark drops a sort below a sum of integers, but keeps one below a sum of doubles, whose order matters. */
export function checksumTerms(columns: Columns, sink: Sink): string[] {
  if (sink !== "checksum" && sink !== "ordered") return [];
  const sums = columns.map(([name, type]) => `sum(CAST(${weight(name, type)} AS DOUBLE))`);
  return ["count(*)", ...sums, ...(sink === "ordered" ? ["last(id)"] : [])].map((term, n) => `${term} AS term${n}`);
}

export function withChecksum(sql: string, terms: readonly string[]): string {
  return terms.length === 0 ? sql : `SELECT ${terms.join(", ")} FROM (${sql}) AS result`;
}

/** A value of any engine as JSON has it. A decimal becomes a number, and a date its ISO text. */
export function plainValue(value: unknown): unknown {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (value instanceof Date) return value.toISOString().slice(0, 10);
  const number = Number(String(value));
  return Number.isNaN(number) ? String(value) : number;
}

function sameValue(a: unknown, b: unknown): boolean {
  if (typeof a !== "number" || typeof b !== "number") return a === b;
  return Math.abs(a - b) <= RELATIVE_TOLERANCE * Math.max(Math.abs(a), Math.abs(b));
}

/** The first row that differs, in words, if there is one. */
export function difference(found: Answer, expected: Answer): string | undefined {
  if (found.length !== expected.length) return `${found.length} rows, where Spillway has ${expected.length}`;
  const wrong = found.findIndex(
    (row, n) =>
      row.length !== expected[n].length || row.some((value, column) => !sameValue(value, expected[n][column])),
  );
  if (wrong < 0) return undefined;
  return `row ${wrong} is ${JSON.stringify(found[wrong])}, where Spillway has ${JSON.stringify(expected[wrong])}`;
}
