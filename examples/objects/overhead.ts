// Each core keeps a 300 MiB table outside the heap, as a native library would. Two of them pass the default overhead.
import type { SparkSession } from "spillway";
import { compare } from "./shared.js";

const ROWS = Number(process.argv[2] ?? 40_000_000);

async function run(spark: SparkSession): Promise<string> {
  const scores = spark.sparkContext.range(0, ROWS, 1, 2).mapPartitions(function* (ids) {
    const library = globalThis as { table?: Buffer };
    library.table ??= Buffer.alloc(300 * 2 ** 20, 1);
    for (const id of ids) yield library.table[id % library.table.length];
  });
  return `a total score of ${await scores.sum()}`;
}

await compare({
  default: { run },
  // No help: the buffers are not on the heap, and the overhead is still its least, 384 MiB.
  "more heap": { run, settings: { "spark.driver.memory": "2g" } },
  "more overhead": { run, settings: { "spark.executor.memoryOverhead": "768m" } },
});
