// Structures that outgrow the processor's cache take paths of their own.
import { expect, test } from "vitest";
import { useSession } from "./support.js";

const session = useSession({ "spark.sql.shuffle.partitions": 2 });
const rowsOf = async (query) => (await session.spark.sql(query)).collectArrays();

test.each(["id % 100003", "id % 100003, -(id % 100003)", "concat('a key of some length ', id % 100003)"])(
  "many groups by %s each get their own buffers",
  async (keys) => {
    const rows = await rowsOf(
      `SELECT int(min(id)), int(count(*)), int(sum(id)), max(IF(id % 3 = 0, NULL, int(id))), double(sum(CAST(id AS DECIMAL(20))))
       FROM range(0, 300009, 1, 1) GROUP BY ${keys}`,
    );
    const isRight = ([first, ...rest]) => {
      const ids = [first, first + 100003, first + 200006];
      const total = ids[0] + ids[1] + ids[2];
      return String(rest) === String([3, total, ids.findLast((id) => id % 3 !== 0), total]);
    };
    expect(new Set(rows.map(([first]) => first)).size).toBe(100003);
    expect(rows.filter((row) => !isRight(row))).toEqual([]);
  },
);

test("large sets keep each value once", async () => {
  const rows = await rowsOf(
    "SELECT sort_array(collect_set(int(id % 70000))) FROM range(0, 210000, 1, 2) GROUP BY id % 2",
  );
  const sets = [0, 1].map((odd) => String(Array.from({ length: 35000 }, (_, n) => 2 * n + odd)));
  expect(rows.map(String).sort()).toEqual(sets);
});

test.each([0, 2 ** 31, 2 ** 32, -(2 ** 31), -(2 ** 32)])("cached longs step through %d both ways", async (middle) => {
  for (const step of [7, -7]) {
    const numbers = Array.from({ length: 40 }, (_, n) => BigInt(middle + step * (n - 20)));
    const cached = session.spark.range(middle - 20 * step, middle + 20 * step, step, 1).cache();
    expect((await cached.collectArrays()).flat()).toEqual(numbers);
    await cached.unpersist();
  }
});

test("a sort and a window are right in the memory that a dropped cache has left", async () => {
  const table = "SELECT id, int(id * 7919 % 60000) AS k, rpad(id, 300, '.') AS v FROM range(0, 60000, 1, 1)";
  await session.spark.sql(`CACHE TABLE left_behind AS ${table}`);
  await session.spark.sql("UNCACHE TABLE left_behind");
  const rows = await rowsOf(`SELECT k, v = rpad(id, 300, '.'), int(count(v) OVER ()) FROM (${table}) ORDER BY k`);
  expect(rows.findIndex((row, k) => String(row) !== String([k, true, 60000]))).toBe(-1);
  expect(rows).toHaveLength(60000);
});

test.each([
  ["int(id * 3 - 50)", "ints close together"],
  ["id * 3 - 50", "longs close together"],
  ["id * 4294967296 - 50", "longs that share a low word"],
  ["int(2147483647 - id * 3)", "ints at their end"],
  ["id * 1000003", "longs far apart"],
])("a hash join on %s finds %s, and no null", async (key) => {
  const side = (rows) => `(SELECT IF(id % 5 = 0, NULL, ${key}) AS k, int(id) AS n FROM range(${rows}))`;
  const rows = await rowsOf(`SELECT /*+ BROADCAST(b) */ a.n, b.n FROM ${side(90)} a LEFT JOIN ${side(40)} b USING (k)`);
  expect(rows).toEqual(Array.from({ length: 90 }, (_, n) => [n, n < 40 && n % 5 !== 0 ? n : null]));
});
