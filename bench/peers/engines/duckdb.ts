import { join } from "node:path";
import { withChecksum } from "../answers.js";
import { connectDuckDb, sqlString } from "../installed.js";
import type { Answer, Columns, Engine, Setup } from "../workload.js";

/** Spark's words, and DuckDB's for the same. It takes a hint for a comment. */
const DIALECT: readonly (readonly [RegExp, string])[] = [
  [/\boctet_length\(/g, "strlen("],
  [/\bsize\(/g, "len("],
  [/\bexplode\(array\(/g, "unnest(list_value("],
  [/\bcollect_list\(/g, "list("],
  [/\bcollect_set\(/g, "list(DISTINCT "],
  [/\blast\(id\)/g, "arg_max(id, place)"],
  [/<=>/g, "IS NOT DISTINCT FROM"],
  [/(\d)D\b/g, "$1::DOUBLE"],
];

function files(format: string, folder: string, columns: Columns): string {
  const types = `columns = {${columns.map(([name, type]) => `${name}: '${type}'`)}}`;
  const options: Record<string, string> = {
    json: `, format = 'newline_delimited', ${types}`,
    csv: `, header = false, auto_detect = false, quote = '"', escape = '\\', ${types}`,
    parquet: "",
  };
  return `read_${format}(${sqlString(join(folder, `*.${format}`))}${options[format]})`;
}

export async function start({ threads, memory, scratch }: Setup): Promise<Engine> {
  const limit = `${memory.toUpperCase()}iB`;
  const db = await connectDuckDb({ threads: String(threads), memory_limit: limit, temp_directory: scratch });
  const rowsOf = async (sql: string): Promise<Answer> => (await db.runAndReadAll(sql)).getRows();
  return {
    async load({ name, kept, columns, folder = "" }): Promise<void> {
      const source = files(kept === "memory" || kept === "nowhere" ? "parquet" : kept, folder, columns);
      await db.run(`CREATE OR REPLACE ${kept === "memory" ? "TABLE" : "VIEW"} ${name} AS FROM ${source}`);
    },

    async run({ sql, sink, checksum, columns, output }): Promise<() => Promise<Answer>> {
      // DuckDB's `last` takes rows in any order, unless something above the sort needs them in theirs.
      const source = sink === "ordered" ? `SELECT *, row_number() OVER () AS place FROM (${sql})` : sql;
      const query = DIALECT.reduce(
        (text, [word, theirs]) => text.replace(word, theirs),
        withChecksum(source, checksum),
      );
      if (checksum.length > 0 || sink === "rows") {
        const rows = await rowsOf(query);
        return async () => rows;
      }
      if (sink === "collect") {
        const { length } = (await db.runAndReadAll(query)).getRowObjects();
        return async () => [[length]];
      }
      const options = sink === "csv" ? ", HEADER false, ESCAPE '\\'" : "";
      await db.run(`COPY (${query}) TO ${sqlString(output)} (FORMAT ${sink}, PER_THREAD_OUTPUT${options})`);
      return () => rowsOf(`SELECT count(*) FROM ${files(sink, output, columns)}`);
    },
  };
}
