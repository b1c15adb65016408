import fc from "fast-check";
import { expect, test } from "vitest";
import { check, drawRows, spillsOf, TINY_MEMORY, useSession } from "./support.js";

const session = useSession({
  ...TINY_MEMORY,
  "spark.sql.windowExec.buffer.in.memory.threshold": 50,
  "spark.sql.windowExec.buffer.spill.threshold": 700,
});

const sumOf = (rows) => (rows.length === 0 ? null : rows.reduce((sum, { id }) => sum + id, 0));
const BY_VALUE = "PARTITION BY p ORDER BY v";
const BY_ROW = `${BY_VALUE}, id`;

/** Each function, and its plain meaning for row `at` of a sorted partition. */
const FUNCTIONS = {
  [`row_number() OVER (${BY_ROW})`]: (_, at) => at + 1,
  [`lag(id, 3) OVER (${BY_ROW})`]: (rows, at) => rows[at - 3]?.id ?? null,
  [`lead(id, 2100, -1) OVER (${BY_ROW})`]: (rows, at) => rows[at + 2100]?.id ?? -1,
  [`nth_value(id, 2) OVER (${BY_ROW})`]: (rows, at) => (at > 0 ? rows[1].id : null),
  [`sum(id) OVER (${BY_ROW} ROWS BETWEEN 5 PRECEDING AND 2 FOLLOWING)`]: (rows, at) =>
    sumOf(rows.slice(Math.max(0, at - 5), at + 3)),
  [`sum(id) OVER (${BY_ROW} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)`]: (rows, at) => sumOf(rows.slice(0, at)),
  [`rank() OVER (${BY_VALUE})`]: (rows, at) => 1 + rows.findIndex(({ v }) => v === rows[at].v),
  [`sum(id) OVER (${BY_VALUE})`]: (rows, at) => sumOf(rows.filter(({ v }) => v <= rows[at].v)),
  [`sum(id) OVER (${BY_VALUE} RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING)`]: (rows, at) =>
    sumOf(rows.filter(({ v }) => v >= rows[at].v - 2 && v <= rows[at].v + 1)),
  "count(*) OVER (PARTITION BY p)": (rows) => rows.length,
};

test("window functions agree with their definitions, over partitions small and spilled", async () => {
  const numbers = (count) => ({ values: Array.from({ length: count }, (_, value) => value) });
  await check(
    6,
    fc.constantFrom(1, 2, 40, 3000),
    fc.constantFrom(3, 500),
    fc.integer({ min: 2500, max: 4500 }),
    fc.nat(),
    async (partitions, values, count, seed) => {
      const rows = drawRows([numbers(partitions), numbers(values)], count, seed);
      session.spark.createDataFrame(rows, "id int, p int, v int").createOrReplaceTempView("t");
      const byPartition = Array.from({ length: partitions }, () => []);
      for (const [id, p, v] of rows.toSorted((a, b) => a[2] - b[2])) byPartition[p].push({ id, v });
      const expected = [];
      for (const sorted of byPartition) {
        for (const [at, { id }] of sorted.entries())
          expected[id] = Object.values(FUNCTIONS).map((plain) => plain(sorted, at));
      }
      const found = await (
        await session.spark.sql(`SELECT ${Object.keys(FUNCTIONS)} FROM t ORDER BY id`)
      ).collectArrays();
      expect(found.map((row) => row.map((value) => (value === null ? null : Number(value))))).toEqual(expected);
      session.expectNoFiles();
    },
  );
});

test("window partitions spilled, and gave everything back", async () => {
  expect(spillsOf(await session.events(), "Window")).toBeGreaterThan(5);
});
