/** The application behind `spillway sql`. Arguments: table, json, noop or answer; -e or -f; the statements or their file. */
import { readFileSync } from "node:fs";
import { SparkSession, splitStatements } from "spillway";
import { answerOf } from "../strategies/results.js";
import { toJson } from "../terminal/json.js";

const [output, source, given] = process.argv.slice(2);
const statements = splitStatements(source === "-f" ? new TextDecoder().decode(readFileSync(given)) : given);
const spark = await SparkSession.builder().getOrCreate();
if (statements.length === 0 && (output === "json" || output === "answer")) console.log("[]");
for (const [index, statement] of statements.entries()) {
  spark.setJobDescription(statement);
  const result = await spark.sql(statement);
  const last = index === statements.length - 1;
  if (last && output === "json") console.log(toJson(await result.collect()));
  else if (last && output === "answer") console.log(JSON.stringify(await answerOf(result)));
  else if (last && output === "noop") await result.write.format("noop").mode("overwrite").save();
  else if (result.columns.length === 0) continue;
  else if (output === "json" || output === "answer") await result.collectArrays();
  else if (/^explain\b/i.test(statement)) console.log((await result.collectArrays())[0][0]);
  else await result.show(Number.POSITIVE_INFINITY, false);
}
await spark.stop();
