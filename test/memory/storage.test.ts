import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { inSession, smallLedger } from "./session.js";

/** Ten blocks of about 320 KB, of which a pool of 2 MiB holds six. */
const TABLE = "SELECT id, xxhash64(id) AS a, rand(1) AS b FROM range(0, 190000, 1, 10)";
const CHECK = "SELECT sum(id), count_if(a = xxhash64(id)) FROM t";
const ANSWER = [[(190000n * 189999n) / 2n, 190000n]];
const cacheAt = (level, name = "t") => `CACHE TABLE ${name} OPTIONS ('storageLevel' '${level}') AS ${TABLE}`;
const OFF_HEAP_POOL = { "spark.memory.offHeap.enabled": true, "spark.memory.offHeap.size": "1100k" };

function places(events) {
  const levels = new Map(
    events("BlockUpdated").map(({ "Block Updated Info": info }) => [info["Block ID"], info["Storage Level"]]),
  );
  return ["Memory", "Disk"].map((place) => [...levels.values()].filter((level) => level[`Use ${place}`]).length);
}

test.each([
  ["MEMORY_ONLY", 6, 0],
  ["MEMORY_ONLY_SER", 6, 0],
  ["MEMORY_AND_DISK", 6, 4],
  ["MEMORY_AND_DISK_SER", 6, 4],
  ["OFF_HEAP", 3, 7],
  ["DISK_ONLY", 0, 10],
])("%s keeps %i blocks in memory and %i on disk, and recomputes the rest", async (level, inMemory, onDisk) => {
  const { result, events } = await inSession({ ...smallLedger(2), ...OFF_HEAP_POOL }, async ({ rows, folder }) => {
    await rows(cacheAt(level));
    const answer = await rows(CHECK);
    await rows("UNCACHE TABLE t");
    return { answer, files: readdirSync(folder, { recursive: true }).filter((name) => name.includes("rdd_")) };
  });
  expect(result).toEqual({ answer: ANSWER, files: [] });
  expect(places(events)).toEqual([inMemory, onDisk]);
  const secondScan = events("TaskEnd").slice(-11, -1);
  const recomputed = secondScan.filter((task) => task["Task Metrics"]["Input Metrics"]["Records Read"] >= 19000);
  expect(recomputed).toHaveLength(10 - inMemory - onDisk);
  expect(events("MemorySample").at(-1).storage).toEqual({});
});

test("a sort evicts down to the protected half and then spills, and the log says why", async () => {
  const { result, events } = await inSession(smallLedger(2), async ({ spark, rows }) => {
    await rows(cacheAt("MEMORY_ONLY"));
    await (await spark.sql("SELECT *, md5(string(id)) FROM range(40000) SORT BY 2")).write.format("noop").save();
    return rows(CHECK);
  });
  expect(result).toEqual(ANSWER);
  const evicted = events("Eviction");
  expect(evicted.map(({ blockId, evictedFor }) => [blockId.split("_")[2], evictedFor])).toEqual(
    ["0", "1", "2"].map((n) => [n, "execution"]),
  );
  const [{ cause, shortfall }] = events("Spill");
  expect(cause).toBe("refused");
  expect(shortfall).toMatchObject({
    limit: "cap",
    activeTasks: 1,
    cap: 2 * 2 ** 20 - 32 * 1024 - shortfall.storageUsed,
  });
  expect(events("BlockDidNotFit")[0]).toMatchObject({ toDisk: false, blockId: expect.stringMatching(/_6$/) });
});

test("a broadcast is charged to storage, and evicts cached blocks", async () => {
  const { events } = await inSession(smallLedger(2), async ({ rows }) => {
    await rows(cacheAt("MEMORY_AND_DISK"));
    await rows("SELECT /*+ BROADCAST(b) */ count(*) FROM range(100) a JOIN range(10) b ON a.id = b.id");
  });
  const forBroadcast = events("Eviction").filter(({ evictedFor }) => evictedFor.startsWith("broadcast"));
  // The table is just over 1 MiB, and unrolling it takes half as much again. That leaves room for one block.
  expect(forBroadcast.map(({ toDisk }) => toDisk)).toEqual(Array(5).fill(true));
});

test("a 16g executor starts, and caches", async () => {
  const { result } = await inSession({ "spark.driver.memory": "16g" }, ({ rows }) =>
    rows(cacheAt("MEMORY_ONLY")).then(() => rows(CHECK)),
  );
  expect(result).toEqual(ANSWER);
});
