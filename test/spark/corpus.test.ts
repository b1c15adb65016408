import { SparkSession } from "spillway";
import { afterAll, expect, inject, test } from "vitest";
import { answerOf, CASES, comparable, SETTINGS, TABLES } from "../corpus/corpus.js";
import { PATIENT } from "./support.js";

const spark = await SparkSession.builder().remote(inject("remote")).config(SETTINGS).config(PATIENT).create();
afterAll(() => spark.stop());
for (const statement of TABLES) await spark.sql(statement);

for (const query of CASES) {
  test.concurrent(query.sql, async () => {
    const [actual, expected] = comparable(await answerOf(spark, query.sql), query);
    expect(actual).toEqual(expected);
  });
}
