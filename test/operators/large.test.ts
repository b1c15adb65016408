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
