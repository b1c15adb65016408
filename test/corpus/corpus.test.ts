import { SparkSession } from "spillway";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { functionNames } from "#engine/expressions/functions/index.js";
import {
  ANSI_OFF,
  answerOf,
  CASES,
  type Case,
  comparable,
  LEGACY_CASES,
  MASTER,
  MODAL_TOPICS,
  SETTINGS,
  TABLES,
} from "./corpus.js";

/** The bytes of a sketch depend on the order and the partitions in which it meets its values. */
const portable = CASES.filter(
  ({ topic, expected }) => !["partitioning", "sketches"].includes(topic) && !("error" in expected),
);
/** Settings cannot change a query that only computes columns from a local table. */
const shuffling = portable.filter(
  ({ topic, sql }) =>
    ["aggregates", "joins", "windows", "relations"].includes(topic) ||
    /GROUP BY|ORDER BY|DISTINCT |JOIN|many/.test(sql),
);

function hinted(hint: string): Case[] {
  return shuffling.flatMap((query) => {
    const joined = /^SELECT (?!\/\*).*? JOIN (?:\w+|\(.*?\)) ([a-z]) ON /.exec(query.sql);
    return joined ? { ...query, sql: query.sql.replace("SELECT", `SELECT /*+ ${hint}(${joined[1]}) */`) } : [];
  });
}

/** Nested loops over the large table would take minutes. */
const smallJoins = (cases: Case[]) => cases.filter(({ sql }) => !sql.includes("many"));
const NO_BROADCAST = { "spark.sql.autoBroadcastJoinThreshold": -1 };

const RUNS: [name: string, settings: object, cases: Case[]][] = [
  ["as recorded", {}, CASES],
  ["with ANSI mode off", ANSI_OFF, LEGACY_CASES],
  [
    "with tiny memory",
    {
      ...NO_BROADCAST,
      "spark.testing.memory": "4m",
      "spark.testing.reservedMemory": 0,
      "spark.buffer.pageSize": "16k",
      "spark.shuffle.sort.bypassMergeThreshold": 0,
      "spark.shuffle.spill.numElementsForceSpillThreshold": 300,
      "spark.sql.codegen.aggregate.map.twolevel.enabled": false,
      "spark.sql.objectHashAggregate.sortBased.fallbackThreshold": 2,
      "spark.sql.sortMergeJoinExec.buffer.in.memory.threshold": 1,
      "spark.sql.windowExec.buffer.in.memory.threshold": 2,
      "spark.sql.windowExec.buffer.spill.threshold": 200,
      "spark.sql.cartesianProductExec.buffer.in.memory.threshold": 1,
    },
    shuffling,
  ],
  ["with one partition", { "spark.sql.shuffle.partitions": 1, "spark.default.parallelism": 1 }, shuffling],
  ["without AQE", { "spark.sql.adaptive.enabled": false }, shuffling],
  ["with broadcast joins", {}, hinted("BROADCAST")],
  ["with sort-merge joins", NO_BROADCAST, hinted("MERGE")],
  ["with shuffled hash joins", NO_BROADCAST, hinted("SHUFFLE_HASH")],
  ["with cartesian products", NO_BROADCAST, smallJoins(hinted("SHUFFLE_REPLICATE_NL"))],
];

describe.each(RUNS)("Spark's answers, %s", (_, settings, cases) => {
  let spark: SparkSession;
  beforeAll(async () => {
    spark = await SparkSession.builder()
      .master(MASTER)
      .config({ ...SETTINGS, ...settings })
      .getOrCreate();
    for (const statement of TABLES) await spark.sql(statement);
  });
  afterAll(() => spark.stop());

  for (const query of cases) {
    test(`${query.topic}: ${query.sql}`, async () => {
      const [actual, expected] = comparable(await answerOf(spark, query.sql), query);
      expect(actual).toEqual(expected);
    });
  }
});

test("Spark fails exactly the queries that are meant to fail", () => {
  const surprises = CASES.filter(
    ({ topic, expected }) => !MODAL_TOPICS.includes(topic) && "error" in expected !== topic.endsWith("failures"),
  );
  expect(surprises).toEqual([]);
});

test("the corpus uses every function", () => {
  const text = CASES.map(({ sql }) => sql.toLowerCase()).join("\n");
  /** The functions that SQL does not spell by name. */
  const spellings = {
    case_when: "case when",
    get_item: "xs[0]",
    get_field: "st.n",
    normalize_nan_and_zero: "group by x",
  };
  const isUsed = (name: string) =>
    name in spellings || !/^\w/.test(name)
      ? text.includes(spellings[name] ?? name)
      : new RegExp(`\\b${name}[( ]`).test(text);
  expect(functionNames().filter((name) => !isUsed(name) && !/udf$|^product$/.test(name))).toEqual([]);
});
