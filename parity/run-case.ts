/** Spillway's side of a case. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SparkSession } from "spillway";
import type { Case } from "./case.js";

const [caseFile, rowsFile] = ["case.json", "rows.json"].map((name) => join(process.argv[2], name));
const { statements, sink }: Case = JSON.parse(readFileSync(caseFile, "utf8"));
const spark = await SparkSession.builder().getOrCreate();

let rows: unknown[] = [];
for (const [at, statement] of statements.entries()) {
  const frame = await spark.sql(statement);
  if (sink === "noop" && at === statements.length - 1) await frame.write.format("noop").mode("overwrite").save();
  else rows = await frame.collectArrays();
}
await spark.stop();
const plain = (_: string, value: unknown): unknown => (typeof value === "bigint" ? Number(value) : value);
writeFileSync(rowsFile, JSON.stringify(sink === "collect" ? rows : [], plain));
