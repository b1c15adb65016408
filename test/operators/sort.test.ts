import fc from "fast-check";
import { col, when } from "spillway/functions";
import { expect, test } from "vitest";
import { check, compareValues, drawRows, keyPool, keyText, spillsOf, TINY_MEMORY, useSession } from "./support.js";

const session = useSession({ ...TINY_MEMORY, "spark.testing.memory": 120_000 });

const sortKey = fc.record({
  pool: keyPool,
  descending: fc.boolean(),
  nullsFirst: fc.boolean(),
  computed: fc.boolean(),
});

test("a sort that spills gives every row, in the order of a plain sort", async () => {
  await check(
    30,
    fc.array(sortKey, { minLength: 1, maxLength: 3 }),
    fc.nat(12_000),
    fc.nat(),
    async (keys, count, seed) => {
      const rows = drawRows(
        keys.map(({ pool }) => pool),
        count,
        seed,
      );
      const schema = ["id int", ...keys.map(({ pool }, index) => `k${index} ${pool.type}`)].join(", ");
      const order = keys.map(({ descending, nullsFirst, computed }, index) => {
        const column = col(`k${index}`);
        // The same values, from an expression that the optimizer cannot see through.
        const key = computed ? when(col("id").geq(0), column) : column;
        return key[`${descending ? "desc" : "asc"}_nulls_${nullsFirst ? "first" : "last"}`]();
      });
      const sorted = await session.spark
        .createDataFrame(rows, schema)
        .orderBy(...order)
        .collectArrays();

      const expected = rows.toSorted((a, b) => {
        for (const [index, { descending, nullsFirst }] of keys.entries()) {
          const [left, right] = [a[index + 1], b[index + 1]];
          const nulls = (Number(right === null) - Number(left === null)) * (nullsFirst ? 1 : -1);
          const comparison =
            left === null || right === null ? nulls : compareValues(left, right) * (descending ? -1 : 1);
          if (comparison !== 0) return comparison;
        }
        return 0;
      });
      expect(sorted.map((row) => keyText(row.slice(1)))).toEqual(expected.map((row) => keyText(row.slice(1))));
      expect(sorted.toSorted((a, b) => a[0] - b[0]).map(keyText)).toEqual(rows.map(keyText));
      session.expectNoFiles();
    },
  );
});

test.each([63, 64])("computed keys leave a spilled row of %i columns whole", async (width) => {
  const values = Array.from(
    { length: width - 1 },
    (_, at) => `IF(id % 7 = ${at % 7}, NULL, string(id * ${at})) AS c${at}`,
  );
  const table = `SELECT id, ${values} FROM range(0, 1500, 1, 1)`;
  const rows = async (sql) => (await session.spark.sql(sql)).collectArrays();
  const sorted = await rows(`${table} SORT BY IF(id % 2 = 0, NULL, 'odd'), lpad(string(2000 - id), 20, '0')`);
  const expected = (await rows(table)).toSorted(([a], [b]) => Number((a % 2n) - (b % 2n) || b - a));
  expect(sorted).toEqual(expected);
});

test("wide decimals that no double tells apart are in order", async () => {
  const amount = "CAST(id % 5 - 2 AS decimal(1)) * 1000000000000000000000000000000 + CAST(id AS decimal(5))";
  const sorted = await session.spark.sql(`SELECT id FROM range(0, 9000, 1, 1) SORT BY ${amount} DESC`);
  const expected = Array.from({ length: 9000 }, (_, id) => id).sort((a, b) => (b % 5) - (a % 5) || b - a);
  expect((await sorted.collectArrays()).map(([id]) => Number(id))).toEqual(expected);
});

test("a limit that stops reading a spilled sort leaves nothing", async () => {
  const sorted = session.spark.range(0, 20_000, 1, 1).sortWithinPartitions(col("id").desc());
  expect(await sorted.limit(2).collectArrays()).toEqual([[19_999n], [19_998n]]);
  session.expectNoFiles();
});

test("the sorter and the shuffle writer both spilled many times, and gave everything back", async () => {
  const events = await session.events();
  expect(spillsOf(events, "Sort")).toBeGreaterThan(50);
  expect(spillsOf(events, "shuffle writer")).toBeGreaterThan(20);
});
