import fc from "fast-check";
import { col } from "spillway/functions";
import { expect, test } from "vitest";
import { check, compareValues, drawRows, keyPool, keyText, spillsOf, TINY_MEMORY, useSession } from "./support.js";

const session = useSession({ ...TINY_MEMORY, "spark.testing.memory": 120_000 });

const sortKey = fc.record({ pool: keyPool, descending: fc.boolean(), nullsFirst: fc.boolean() });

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
      const order = keys.map(({ descending, nullsFirst }, index) =>
        col(`k${index}`)[`${descending ? "desc" : "asc"}_nulls_${nullsFirst ? "first" : "last"}`](),
      );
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
