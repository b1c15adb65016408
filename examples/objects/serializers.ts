// Caches and shuffles the same flights with each serializer. Compare the cache's size and the time.
import type { SparkSession } from "spillway";
import { compare, flights, KRYO } from "./shared.js";

const ROWS = Number(process.argv[2] ?? 600_000);

async function run(spark: SparkSession): Promise<string> {
  const cached = flights(spark, ROWS).setName("flights").persist("MEMORY_ONLY_SER");
  return `${await cached.repartition(4).count()} flights`;
}

await compare({
  // Every object describes itself.
  Java: { run },
  // Objects of one shape share its description.
  Kryo: { run, settings: KRYO },
});
