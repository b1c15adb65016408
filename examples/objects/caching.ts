// Caches the same flights as live objects, as bytes and off the heap. Compare the cache's size and the GC time.
import type { StorageLevelName } from "spillway";
import { compare, flights, KRYO, type Variant } from "./shared.js";

const ROWS = Number(process.argv[2] ?? 600_000);

function cachedAs(level: StorageLevelName, settings?: Variant["settings"]): Variant {
  return {
    settings: { ...KRYO, ...settings },
    async run(spark) {
      const cached = flights(spark, ROWS).setName("flights").persist(level);
      const counts: number[] = [];
      for (const minutes of [15, 30, 60])
        counts.push(await cached.filter(({ delay }) => delay >= minutes, { minutes }).count());
      return `${counts.join(", ")} late flights`;
    },
  };
}

await compare({
  // Each object has a header, and so has each of its strings and boxed numbers. The collector must move them all.
  MEMORY_ONLY: cachedAs("MEMORY_ONLY"),
  // The objects are made again for every pass, but they die young, which costs the collector next to nothing.
  MEMORY_ONLY_SER: cachedAs("MEMORY_ONLY_SER"),
  // The same bytes, in a pool that leaves the heap's to execution.
  OFF_HEAP: cachedAs("OFF_HEAP", { "spark.memory.offHeap.enabled": true, "spark.memory.offHeap.size": "128m" }),
});
