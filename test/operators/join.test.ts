import fc from "fast-check";
import { expect, test } from "vitest";
import { check, drawRows, keyPool, keyText, sortedText, spillsOf, TINY_MEMORY, useSession } from "./support.js";

const session = useSession({
  ...TINY_MEMORY,
  "spark.testing.memory": "4m",
  "spark.shuffle.spill.numElementsForceSpillThreshold": 300,
  "spark.sql.autoBroadcastJoinThreshold": -1,
  "spark.sql.sortMergeJoinExec.buffer.in.memory.threshold": 3,
  "spark.sql.sortMergeJoinExec.buffer.spill.threshold": 5,
  "spark.sql.cartesianProductExec.buffer.in.memory.threshold": 20,
  "spark.sql.cartesianProductExec.buffer.spill.threshold": 50,
});

/** The pairs of ids, or for a semi or anti join the left ids. */
function plainJoin(type, left, right, hasCondition) {
  const byKey = new Map();
  for (const [id, ...key] of right)
    if (!key.includes(null)) byKey.set(keyText(key), [...(byKey.get(keyText(key)) ?? []), id]);
  const partners = left.map(([id, ...key]) =>
    (byKey.get(keyText(key)) ?? []).filter((other) => !hasCondition || (id + other) % 3 === 0),
  );
  if (type === "SEMI" || type === "ANTI")
    return left.filter(([id]) => partners[id].length > 0 === (type === "SEMI")).map(([id]) => [id]);
  const matched = new Set(partners.flat());
  return [
    ...partners.flatMap((others, id) => others.map((other) => [id, other])),
    ...(["LEFT", "FULL"].includes(type)
      ? left.filter(([id]) => partners[id].length === 0).map(([id]) => [id, null])
      : []),
    ...(["RIGHT", "FULL"].includes(type) ? right.filter(([id]) => !matched.has(id)).map(([id]) => [null, id]) : []),
  ];
}

const STRATEGIES = [
  "MERGE(r)",
  "SHUFFLE_HASH(l)",
  "SHUFFLE_HASH(r)",
  "BROADCAST(l)",
  "BROADCAST(r)",
  "SHUFFLE_REPLICATE_NL(r)",
];

test.each(["INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"])(
  "%s joins agree with a plain one, by every strategy",
  async (type) => {
    const pools = fc.array(keyPool, { minLength: 1, maxLength: 2 });
    await check(
      5,
      pools,
      fc.nat(5000),
      fc.nat(),
      fc.boolean(),
      fc.boolean(),
      async (keys, many, seed, leftIsLarge, hasCondition) => {
        const schema = ["id int", ...keys.map(({ type }, index) => `k${index} ${type}`)].join(", ");
        // Each side lacks some of the other's keys.
        const rightKeys = keys.map(({ values }) => ({ values: values.slice(values.length >> 2) }));
        const left = drawRows(keys, leftIsLarge ? many : many >> 5, seed);
        const right = drawRows(rightKeys, leftIsLarge ? many >> 5 : many, seed + 1);
        session.spark.createDataFrame(left, schema).createOrReplaceTempView("l");
        session.spark.createDataFrame(right, schema).createOrReplaceTempView("r");
        const expected = sortedText(plainJoin(type, left, right, hasCondition));
        const equalities = keys.map((_, index) => `l.k${index} = r.k${index}`).join(" AND ");
        // The second form hides the keys from the planner, which then needs a nested loop.
        const forms = [
          ...STRATEGIES.map((hint) => [hint, equalities]),
          ...["l", "r"].map((side) => [`BROADCAST(${side})`, `(${equalities} OR l.id + r.id < 0)`]),
        ];
        for (const [hint, on] of forms) {
          const columns = type === "SEMI" || type === "ANTI" ? "l.id" : "l.id, r.id";
          const query = `SELECT /*+ ${hint} */ ${columns} FROM l ${type} JOIN r ON ${on}${hasCondition ? " AND (l.id + r.id) % 3 = 0" : ""}`;
          expect(sortedText(await (await session.spark.sql(query)).collectArrays()), query).toEqual(expected);
          session.expectNoFiles();
        }
      },
    );
  },
);

test("the sorts and the buffers of matches spilled, and gave everything back", async () => {
  const events = await session.events();
  for (const consumer of ["Sort", "SortMergeJoin", "CartesianProduct"])
    expect(spillsOf(events, consumer), consumer).toBeGreaterThan(3);
});
