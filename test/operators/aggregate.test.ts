import fc from "fast-check";
import { expect, test } from "vitest";
import {
  check,
  compareValues,
  drawRows,
  keyPool,
  keyText,
  sortedText,
  spillsOf,
  TINY_MEMORY,
  useSession,
} from "./support.js";

const session = useSession({
  ...TINY_MEMORY,
  "spark.testing.memory": 640_000,
  "spark.sql.codegen.aggregate.fastHashMap.capacityBit": 10,
  "spark.sql.objectHashAggregate.sortBased.fallbackThreshold": 7,
});

const total = (ids) => ids.reduce((sum, id) => sum + id, 0);

/** For each aggregate operator, functions that make the planner choose it, and their plain meaning. */
const OPERATORS = {
  HashAggregate: ["count(*), sum(id), max(id)", (ids) => [ids.length, total(ids), ids.at(-1)]],
  SortAggregate: ["count(*), min(string(id))", (ids) => [ids.length, ids.map(String).sort(compareValues)[0]]],
  ObjectHashAggregate: ["sum(id), sort_array(collect_list(id))", (ids) => [total(ids), ids]],
};

test.each(Object.keys(OPERATORS))("%s agrees with a plain grouping", async (operator) => {
  const [functions, plain] = OPERATORS[operator];
  await check(
    8,
    fc.array(keyPool, { minLength: 1, maxLength: 3 }),
    fc.nat(30_000),
    fc.nat(),
    async (keys, count, seed) => {
      const rows = drawRows(keys, count, seed);
      const names = keys.map((_, index) => `k${index}`);
      const schema = ["id int", ...keys.map(({ type }, index) => `${names[index]} ${type}`)].join(", ");
      session.spark.createDataFrame(rows, schema).createOrReplaceTempView("t");
      const groups = new Map();
      for (const [id, ...key] of rows) {
        if (!groups.has(keyText(key))) groups.set(keyText(key), { key, ids: [] });
        groups.get(keyText(key)).ids.push(id);
      }
      const grouped = await session.spark.sql(`SELECT ${names}, ${functions} FROM t GROUP BY ${names}`);
      expect(sortedText(await grouped.collectArrays())).toEqual(
        sortedText([...groups.values()].map(({ key, ids }) => [...key, ...plain(ids)])),
      );
      session.expectNoFiles();
    },
  );
});

test("a map that is being read gives its pages to the sort above it, and loses no group", async () => {
  const query =
    "SELECT k, rpad('', 300, 'x') AS padding, n FROM (SELECT id % 4000 AS k, count(*) AS n FROM range(0, 12000, 1, 1) GROUP BY 1) SORT BY k";
  const rows = await (await session.spark.sql(query)).collectArrays();
  expect(rows.map(([key, , count]) => [key, count])).toEqual(
    Array.from({ length: 4000 }, (_, key) => [BigInt(key), 3n]),
  );
  session.expectNoFiles();
});

test("every kind of aggregate spilled, and gave everything back", async () => {
  const events = await session.events();
  expect(spillsOf(events, "HashAggregate")).toBeGreaterThan(10);
  for (const consumer of ["Sort", "ObjectHashAggregate"])
    expect(spillsOf(events, consumer), consumer).toBeGreaterThan(3);
});
