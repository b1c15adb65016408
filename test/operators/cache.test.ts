import fc from "fast-check";
import { StorageLevel } from "spillway";
import { expect, test } from "vitest";
import { check, drawRows, keyPool, TINY_MEMORY, useSession } from "./support.js";

const session = useSession({
  ...TINY_MEMORY,
  "spark.testing.memory": 25_000,
  "spark.storage.unrollMemoryThreshold": "1k",
  "spark.sql.inMemoryColumnarStorage.batchSize": 700,
  "spark.default.parallelism": 3,
});

test.each(["MEMORY_ONLY", "MEMORY_ONLY_SER", "MEMORY_AND_DISK", "MEMORY_AND_DISK_SER", "DISK_ONLY"])(
  "%s gives back the rows that it was given, whatever fitted",
  async (level) => {
    await check(
      6,
      fc.array(keyPool, { minLength: 1, maxLength: 4 }),
      fc.nat(9000),
      fc.nat(),
      fc.constantFrom(1, 40),
      async (pools, count, seed, runLength) => {
        const drawn = drawRows(pools, count, seed);
        const rows = drawn.map(([id]) => [id, ...drawn[id - (id % runLength)].slice(1)]);
        const schema = ["id int", ...pools.map(({ type }, index) => `c${index} ${type}`)].join(", ");
        const cached = session.spark.createDataFrame(rows, schema).persist(StorageLevel[level]);
        expect(await cached.collectArrays()).toEqual(rows);
        expect(await cached.collectArrays()).toEqual(rows);
        await cached.unpersist();
        session.expectNoFiles();
      },
    );
  },
);

test("some blocks did not fit, and storage ended empty", async () => {
  const events = await session.events();
  expect(events.filter((event) => event.Event === "spillway.BlockDidNotFit").length).toBeGreaterThan(5);
  expect(events.findLast((event) => event.Event === "spillway.MemorySample").storage).toEqual({});
});
