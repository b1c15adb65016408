/** Polars, through its own SQL, on tables in memory. */
import { withChecksum } from "../answers.js";
import { loadPolars, partsOf } from "../installed.js";
import type { Answer, Engine, Setup } from "../workload.js";

/** Spark's words, and Polars's for the same. */
const DIALECT: readonly (readonly [RegExp, string])[] = [
  [/\/\*\+.*?\*\//g, ""],
  [/\bsize\(/g, "array_length("],
  [/\bcollect_list\(/g, "array_agg("],
  [/\bcollect_set\(/g, "array_agg(DISTINCT "],
  [/\byear\(/g, "date_part('year', "],
  [/(\d)D\b/g, "$1::DOUBLE"],
];

export async function start({ threads }: Setup): Promise<Engine> {
  const pl = loadPolars(threads);
  const context = pl.SQLContext();
  return {
    async load({ name, folder = "" }): Promise<void> {
      context.register(name, pl.concat(partsOf(folder).map((file) => pl.readParquet(file))));
    },

    async run({ sql, sink, checksum }): Promise<() => Promise<Answer>> {
      const query = DIALECT.reduce((text, [word, theirs]) => text.replace(word, theirs), withChecksum(sql, checksum));
      const result = await context.execute(query).collect();
      if (sink !== "collect") return async () => result.rows();
      const { length } = result.toRecords();
      return async () => [[length]];
    },
  };
}
