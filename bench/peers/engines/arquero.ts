/** Arquero, on columns that are plain arrays. It has one thread, and no SQL. */
import { readFileSync } from "node:fs";
import { loadArquero, partsOf, type Untyped } from "../installed.js";
import { workloadNamed } from "../suites/index.js";
import type { Answer, Engine, Run } from "../workload.js";

/** The terms of checksumTerms, for tables of numbers, dates and ASCII strings. */
function checksum(table: Untyped, { columns, sink }: Run): unknown[] {
  const sums = columns.map(([name, type]) => {
    const values = table.column(name);
    let sum = 0;
    for (const value of values)
      sum += (type === "string" ? value?.length : type === "date" ? value?.getUTCFullYear() : value) ?? 0;
    return sum;
  });
  return [table.numRows(), ...sums, ...(sink === "ordered" ? [table.column("id").at(-1)] : [])];
}

export async function start(): Promise<Engine> {
  const aq = loadArquero();
  const tables = new Map<string, Untyped>();
  return {
    async load({ name, columns, folder = "" }): Promise<void> {
      const parts = partsOf(folder).map((file) => aq.fromArrow(readFileSync(file)));
      const whole = (column: string): unknown[] => parts.flatMap((part) => Array.from(part.column(column)));
      tables.set(name, aq.table(Object.fromEntries(columns.map(([column]) => [column, whole(column)]))));
    },

    async run(run): Promise<() => Promise<Answer>> {
      const result = workloadNamed(run.suite, run.name).arquero?.((name) => tables.get(name), aq.op);
      // A filter or an order is only noted until the table is reified.
      const row = checksum(result.reify(), run);
      return async () => [row];
    },
  };
}
