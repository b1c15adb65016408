import fc from "fast-check";
import { SparkSession } from "spillway";
import { col, count, spark_partition_id, when } from "spillway/functions";
import { hotKeys, saltedAggregate, saltedJoin, splitJoin } from "spillway/skew";
import { afterAll, expect, test } from "vitest";

const spark = await SparkSession.builder()
  .master("local[2]")
  .config({ "spark.sql.shuffle.partitions": 5, "spark.sql.autoBroadcastJoinThreshold": -1 })
  .config("spark.sql.session.timeZone", "America/Los_Angeles")
  .create();
afterAll(() => spark.stop());

const key = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(0, 1) },
  fc.constant(null),
  fc.integer({ min: 2, max: 6 }),
);
const side = fc.oneof(fc.constant([]), {
  weight: 6,
  arbitrary: fc.array(fc.tuple(key, fc.option(fc.nat(9))), { minLength: 1, maxLength: 30, size: "max" }),
});
const sorted = (rows) =>
  rows.map((row) => JSON.stringify(row, (_, v) => (typeof v === "bigint" ? Number(v) : v))).sort();

function plainJoin(left, right, how, shared) {
  return left.flatMap((row) => {
    const matches = right.filter(([other]) => other !== null && other === row[0]);
    if (how === "semi" || how === "anti") return matches.length > 0 === (how === "semi") ? [row] : [];
    const partners = matches.length === 0 && how === "left" ? [[null, null]] : matches;
    return partners.map((partner) => [...row, ...partner.slice(shared ? 1 : 0)]);
  });
}

const remedies = {
  "saltedJoin of all keys": (left, right, on, { how, salts }) => saltedJoin(left, right, on, { how, salts }),
  "saltedJoin of the hot keys": saltedJoin,
  splitJoin,
};

for (const [name, join] of Object.entries(remedies)) {
  test.each(["inner", "left", "semi", "anti"])(`${name} gives the rows of a plain %s join`, async (how) => {
    const options = fc.record({
      salts: fc.integer({ min: 1, max: 5 }),
      hotKeys: fc.uniqueArray(key, { maxLength: 3 }),
    });
    const property = fc.asyncProperty(
      side,
      side,
      fc.boolean(),
      fc.boolean(),
      options,
      async (left, right, shared, adaptive, chosen) => {
        spark.conf.set("spark.sql.adaptive.enabled", adaptive);
        const frames = [
          spark.createDataFrame(left, "k int, _salt int"),
          spark.createDataFrame(right, `${shared ? "k" : "`r.k`"} long, w int`),
        ];
        const joined = join(...frames, shared ? "k" : { k: "r.k" }, { how, ...chosen });
        expect(sorted(await joined.collectArrays())).toEqual(sorted(plainJoin(left, right, how, shared)));
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 20 });
  });
}

test.each([saltedJoin, splitJoin])("a DataFrame joins itself, on two keys", async (join) => {
  const frame = spark.createDataFrame(
    [
      [1, "a"],
      [1, "a"],
      [1, "b"],
      [null, "a"],
    ],
    ["n", "s"],
  );
  const joined = join(frame, frame, { n: "n", s: "s" }, { hotKeys: [[1, "a"]] });
  expect(sorted(await joined.collectArrays())).toEqual([...Array(4).fill('[1,"a",1,"a"]'), '[1,"b",1,"b"]']);
});

test("saltedAggregate gives the rows of a plain aggregate", async () => {
  const functions = ["count", "sum", "min", "max", "avg", "collect_list", "collect_set"];
  const property = fc.asyncProperty(side, fc.boolean(), fc.boolean(), async (rows, keyed, distinct) => {
    const wanted = Object.fromEntries(
      [...functions, ...(distinct ? ["count_distinct"] : [])].map((fn) => [fn, [fn, "v"]]),
    );
    const frame = spark.createDataFrame(rows, "k int, v int");
    const result = await saltedAggregate(
      frame,
      keyed ? "k" : [],
      { rows: ["count", "*"], ...wanted },
      { salts: 3 },
    ).collectArrays();
    const expected = (keyed ? [...new Set(rows.map(([k]) => k))].map((k) => [k]) : [[]]).map((group) => {
      const own = rows.filter(([k]) => !keyed || k === group[0]);
      const values = own
        .map(([, v]) => v)
        .filter((v) => v !== null)
        .sort();
      const [sum, set] = [values.reduce((a, b) => a + b, 0), [...new Set(values)]];
      const figures = [sum, values[0], values.at(-1), sum / values.length].map((figure) =>
        values.length ? figure : null,
      );
      return [...group, own.length, values.length, ...figures, values, set, ...(distinct ? [set.length] : [])];
    });
    expect(sorted(result.map((row) => row.map((v) => (Array.isArray(v) ? v.toSorted() : v))))).toEqual(
      sorted(expected),
    );
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

const id = col("id");
const facts = spark
  .range(0, 200_000, 1, 4)
  .select(when(id.mod(10).lt(6), 7).when(id.mod(10).lt(8), null).otherwise(id).as("k"));

test("hotKeys finds the hot keys, null too, with their shares", async () => {
  const found = await hotKeys(facts, "k");
  expect(found.map((hot) => hot.key)).toEqual([[7n], [null]]);
  expect(found[0].share).toBeCloseTo(0.6, 1);
  expect(found[1].rows / 40_000).toBeCloseTo(1, 1);
  expect(await hotKeys(facts.limit(0), "k")).toEqual([]);
});

test("both joins spread a hot key over the tasks, a date too", async () => {
  spark.conf.set("spark.sql.adaptive.enabled", false);
  const dated = (frame, name) => frame.selectExpr(`date_add(DATE '2020-01-01', CAST(${name} AS int)) AS day`);
  const [left, right] = [dated(facts, "k").na.drop(), dated(spark.range(200_000), "id")];
  const largestTask = async (joined) =>
    Math.max(...(await joined.groupBy(spark_partition_id()).agg(count("*")).collectArrays()).map(([, n]) => Number(n)));
  const options = { hotKeys: await hotKeys(left, "day"), salts: 64 };
  expect(await largestTask(left.join(right, "day"))).toBeGreaterThan(120_000);
  expect(await largestTask(saltedJoin(left, right, "day", options))).toBeLessThan(60_000);
  expect(await largestTask(splitJoin(left, right, "day", options))).toBe(30_000);
});

test("what a remedy would get wrong is refused, with the reason", () => {
  const texts = facts.select(col("k").cast("string"));
  expect(() => saltedJoin(facts, facts, "k", { how: "right" })).toThrow("would come out as unmatched");
  expect(() => splitJoin(facts, facts, "k", { how: "full_outer", hotKeys: [7] })).toThrow("cannot broadcast");
  expect(() => splitJoin(texts, facts, "k", { hotKeys: ["7"] })).toThrow("string on the left and bigint on the right");
  expect(() => saltedJoin(facts, facts, "k", { salts: 0 })).toThrow("salts must be");
  expect(() => saltedAggregate(facts, "k", { m: ["median", "k"] })).toThrow("all of a key's values");
  expect(() => saltedAggregate(facts, "k", { m: ["first", "k"] })).toThrow("order of the rows");
});
