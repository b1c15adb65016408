import { SparkSession } from "spillway";
import { expect, test } from "vitest";
import { inSession, smallLedger } from "./session.js";

const SMALL_HEAP = {
  "spark.driver.memory": "100m",
  "spark.testing.reservedMemory": "60m",
  "spark.buffer.pageSize": "256k",
};
const wide = (rows, key = "id") =>
  `(SELECT ${key} AS k, rpad(string(id), 1000, 'x') AS pad FROM range(0, ${rows}, 1, 2))`;
const joined = (hint, right, leftKey = "id") =>
  `SELECT /*+ ${hint}(b) */ max(pad) FROM (SELECT ${leftKey} AS k FROM range(0, 9, 1, 2)) a JOIN ${right} b ON a.k = b.k`;
const HUGE_GROUP = `SELECT k, collect_list(pad) FROM ${wide(200_000, "id % 1 + 7")} GROUP BY k`;

// biome-ignore format: one failure to a row
test.each([
  ["a row larger than the pool", smallLedger(2), "SELECT repeat('x', int(3000000 + id)) FROM range(2) SORT BY hash(id)", "UNABLE_TO_ACQUIRE_MEMORY", /Unable to acquire 30000\d\d bytes of memory, got \d+.*The task held: Sort/s],
  ["a key larger than the pool", smallLedger(2), "SELECT repeat('x', int(3000000 + id)), count(*) FROM range(2) GROUP BY 1", "AGGREGATE_OUT_OF_MEMORY", /No enough memory for aggregation/],
  ["a hash join on integers", smallLedger(4), joined("SHUFFLE_HASH", wide(20_000)), "_LEGACY_ERROR_TEMP_2106", /Can't acquire \d+ bytes memory to build hash relation.*MERGE hint/s],
  ["a hash join on strings", smallLedger(4), joined("SHUFFLE_HASH", wide(20_000, "string(id)"), "string(id)"), "_LEGACY_ERROR_TEMP_2107", /not enough memory to build hash map.*had loaded [\d,]+ rows/s],
  ["a huge group", SMALL_HEAP, HUGE_GROUP, "HEAP_EXHAUSTED", /Task 0 in stage 0.0 failed 1 times.*Java heap space.*collect_list.*the latest for .*7/s],
  ["a hot key on the buffered side", SMALL_HEAP, joined("MERGE", wide(14_000, "id % 1 + 7")), "HEAP_EXHAUSTED", /Java heap space.*buffered rows of one key \(.*7.*salt the key/s],
  ["one row's matches, though their buffer spills", { ...SMALL_HEAP, "spark.sql.sortMergeJoinExec.buffer.in.memory.threshold": 100 }, joined("MERGE", wide(20_000, "id % 1 + 7")).replace("max(pad)", "pad"), "HEAP_EXHAUSTED", /Java heap space.*joined rows of one streamed row \(20,000 rows.*7/s],
  ["too many spill runs", { ...SMALL_HEAP, "spark.shuffle.spill.numElementsForceSpillThreshold": 10 }, "SELECT * FROM range(1000) SORT BY hash(id)", "HEAP_EXHAUSTED", /Java heap space.*99 runs merged at once/s],
  ["a shuffle's open files", { ...SMALL_HEAP, "spark.shuffle.file.buffer": "1m" }, "SELECT /*+ REPARTITION(12, id) */ id FROM range(0, 900, 1, 1)", "HEAP_EXHAUSTED", /Java heap space.*open files.*spark.shuffle.file.buffer/s],
  ["room for a huge cached batch", { ...SMALL_HEAP, "spark.sql.inMemoryColumnarStorage.batchSize": 3_000_000 }, "CACHE TABLE few AS SELECT * FROM range(0, 9, 1, 1)", "HEAP_EXHAUSTED", /Java heap space.*cached batch being built 23.0 MiB.*batchSize/s],
  ["a long frame of wide rows", { ...SMALL_HEAP, "spark.sql.windowExec.buffer.in.memory.threshold": 10 }, "SELECT pad, count(*) OVER (ORDER BY id ROWS 999 PRECEDING) FROM (SELECT id, rpad(string(id), 11000, 'x') AS pad FROM range(0, 1000, 1, 1))", "HEAP_EXHAUSTED", /Java heap space.*Memory for the rows of a sliding window frame/s],
  ["a broadcast past the driver's heap", SMALL_HEAP, joined("BROADCAST", wide(100_000)), "_LEGACY_ERROR_TEMP_2250", /Not enough memory to build and broadcast the table.*--driver-memory/s],
  ["a broadcast with no room to be sent", SMALL_HEAP, joined("BROADCAST", "(SELECT string(id) AS k, sha2(string(id), 512) AS pad FROM range(0, 40000, 1, 2))", "string(id)"), "_LEGACY_ERROR_TEMP_2250", /Not enough memory to build and broadcast the table.*its compressed pieces/s],
  ["a broadcast past its limit", { "spark.sql.maxBroadcastTableSize": "1m" }, joined("BROADCAST", wide(2000)), "_LEGACY_ERROR_TEMP_2249", /Cannot broadcast the table that is larger than 1.0 MiB/],
  ["a result past its limit", { "spark.driver.maxResultSize": "100k" }, "SELECT rand(1) FROM range(0, 40000, 1, 20)", "RESULT_TOO_LARGE", /results of \d+ tasks .* is bigger than spark.driver.maxResultSize/],
  ["a collect past the driver's heap", SMALL_HEAP, `SELECT * FROM ${wide(100_000)}`, "HEAP_EXHAUSTED", /Java heap space.*decoded rows.*toLocalIterator/s],
])("%s fails in Spark's words, explains itself, and leaves the session usable", async (_, settings, sql, errorClass, words) => {
  const { result, events } = await inSession(settings, async ({ rows }) => ({
    error: await rows(sql).then(() => undefined, (error) => error),
    after: await rows("SELECT max(id) FROM (SELECT * FROM range(10) SORT BY hash(id) LIMIT 10)"),
  }));
  expect(result.error?.errorClass).toBe(errorClass);
  expect(result.error.message).toMatch(words);
  expect(result.error.message).toContain("What would help:");
  expect(events("MemoryFailure").map((event) => event.errorClass)).toEqual([errorClass]);
  expect(result.after).toEqual([[9n]]);
});

test("a heap under 450 MiB is refused at the start", async () => {
  const start = (key) => SparkSession.builder().master("local-cluster[1,1,1024]").config(key, "400m").create();
  await expect(start("spark.driver.memory")).rejects.toThrow(/INVALID_DRIVER_MEMORY.*must be at least 471859200/);
  await expect(start("spark.executor.memory")).rejects.toThrow(/INVALID_EXECUTOR_MEMORY.*must be at least 471859200/);
});

test("on a cluster a full heap ends the executor at each attempt, and the error keeps the cause", async () => {
  const settings = { ...SMALL_HEAP, "spark.master": "local-cluster[1,2,100]", "spark.task.maxFailures": 2 };
  const { result, events } = await inSession(settings, async ({ rows }) => [
    await rows(HUGE_GROUP).catch((error) => error.message),
    await rows("SELECT count(*) FROM range(10)"),
  ]);
  expect(result[0]).toMatch(/Job aborted due to stage failure.*failed 2 times, most recent failure.*Java heap space/s);
  expect(events("ExecutorRemoved").map((event) => event["Removed Reason"])).toEqual(
    Array(2).fill("Command exited with code 52"),
  );
  expect(result[1]).toEqual([[10n]]);
});

test("a broadcast that takes too long cancels its job", async () => {
  const endless = "(SELECT id AS k, 'x' AS pad FROM range(0, 9000000000000, 1, 1) WHERE xxhash64(id) = 0)";
  const run = ({ rows }) => rows(joined("BROADCAST", endless));
  await expect(inSession({ "spark.sql.broadcastTimeout": "50ms" }, run)).rejects.toThrow(
    "Could not execute broadcast in 0.05 secs",
  );
});
