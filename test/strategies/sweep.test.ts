import { expect, test } from "vitest";
import { gridOf } from "#lab/strategies/grid.js";
import { scratch, spillway, writeFiles } from "../workshop/support.js";

const folder = scratch();
const program = (builder: string, body: string) => `import { SparkSession } from "spillway";
const spark = await SparkSession.builder()${builder}.getOrCreate();
${body}
await spark.stop();`;
writeFiles(folder, {
  "sort.sql": "SELECT hash(id) AS place, rpad(id, 1000, 'x') AS note FROM range(0, 6000, 1, 1) SORT BY place",
  "join.sql":
    "SELECT /*+ SHUFFLE_HASH(b) */ * FROM range(0, 9, 1, 2) JOIN (SELECT id, rpad(id, 1000, 'x') FROM range(0, 3000, 1, 2)) b USING (id)",
  "slices.mjs": program("", "console.log(await spark.range(9).repartition('id').getNumPartitions() > 2);"),
  "chatty.mjs": program("", "console.log(process.pid);"),
  "stubborn.mjs": program('.config("spark.sql.shuffle.partitions", 7)', "await spark.range(9).count();"),
});
const sweep = (...args: string[]) => spillway(folder, "sweep", "--master", "local[1]", "--samples", "1", ...args);

test("every combination is a variant, and a master keeps its commas", () => {
  const grid = gridOf(["spark.master=local[2],local-cluster[2,2,1024]", "spark.sql.shuffle.partitions = 1, 2"]);
  expect(grid.map(({ settings }) => Object.values(settings).join(" "))).toEqual([
    "local[2] 1",
    "local[2] 2",
    "local-cluster[2,2,1024] 1",
    "local-cluster[2,2,1024] 2",
  ]);
});

test("a sweep outranks the flags, and a failure is a result", async () => {
  const { code, stdout } = await sweep(
    "sort.sql",
    "--driver-memory",
    "2g",
    "-c",
    "spark.memory.fraction=0.03",
    "--vary",
    "spark.driver.memory=100m,450m,1g",
    "--json",
  );
  const [refused, small, large] = JSON.parse(stdout).variants;
  expect(code).toBe(0);
  expect(refused).toMatchObject({ outcome: "failed", error: expect.stringContaining("must be at least 471859200") });
  expect(small.spilledDiskBytes).toBeGreaterThan(0);
  expect(large).toMatchObject({ settings: { "spark.driver.memory": "1g" }, outcome: "succeeded", spilledDiskBytes: 0 });
});

test("a variant that prints something else is refused by name", async () => {
  const { code, text } = await sweep(
    "slices.mjs",
    "-c",
    "spark.sql.adaptive.enabled=false",
    "--vary",
    "spark.sql.shuffle.partitions=1,3,4",
  );
  expect([code, text]).toEqual([1, expect.stringContaining('"shuffle.partitions=1" gives a different answer')]);
});

test("output that never repeats is not held against a variant", async () => {
  const { code, text } = await sweep("chatty.mjs", "--vary", "spark.sql.shuffle.partitions=1,2");
  expect([code, text]).toEqual([0, expect.stringMatching(/fastest.*the answers are not compared/)]);
});

test("the search finds a heap that finishes, just above one that does not", async () => {
  const { stdout } = await sweep(
    "join.sql",
    "-c",
    "spark.sql.shuffle.partitions=1",
    "-c",
    "spark.memory.fraction=0.03",
    "--find-memory",
    "--json",
  );
  const { variants, memory } = JSON.parse(stdout);
  const heapOf = ({ settings }) => Number.parseInt(settings["spark.driver.memory"], 10) * 2 ** 20;
  const failed = variants.filter(({ failure }) => failure === "executor-oom").map(heapOf);
  expect(memory[0].finishesBytes / Math.max(...failed)).toBeGreaterThan(1);
  expect(memory[0].finishesBytes / Math.max(...failed)).toBeLessThanOrEqual(1.02);
  expect(memory[0].noSpillBytes).toBe(memory[0].finishesBytes);
});

test.each([
  [["stubborn.mjs", "--vary", "spark.sql.shuffle.partitions=1,2"], "sets spark.sql.shuffle.partitions to 7 itself"],
  [["sort.sql", "--vary", "spark.sql.shuffle.partition=1,2"], "Did you mean spark.sql.shuffle.partitions?"],
  [["sort.sql", "--vary", "spark.sql.shuffle.partitions=1,many"], '"many" is not a valid value'],
  [["sort.sql", "--vary", "spark.sql.shuffle.partitions"], "--vary takes key=a,b,c"],
  [["sort.sql"], "Give --vary"],
])("%j is an error that names the cause", async (args, message) => {
  const { code, text } = await sweep(...args);
  expect([code, text]).toEqual([1, expect.stringContaining(message)]);
});
