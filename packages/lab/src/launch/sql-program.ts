/** The application behind `spillway sql`. Arguments: table, json, noop or answer; -e or -f; the statements or their file. */
import { SparkSession, splitStatements } from "spillway";
import { shorten } from "../format.js";
import { readText } from "../read-text.js";
import { answerOf } from "../strategies/results.js";
import { toJson } from "../terminal/json.js";
import { note, plain } from "../terminal/text.js";

const [output, source, given] = process.argv.slice(2);
const statements = splitStatements(source === "-f" ? readText(given) : given);
const spark = await SparkSession.builder().getOrCreate();

async function runStatement(statement: string, last: boolean): Promise<void> {
  spark.setJobDescription(statement);
  const result = await spark.sql(statement);
  if (last && output === "json") console.log(toJson(await result.collect()));
  else if (last && output === "answer") console.log(JSON.stringify(await answerOf(result)));
  else if (last && output === "noop") await result.write.format("noop").mode("overwrite").save();
  else if (result.columns.length === 0) return;
  else if (output === "json" || output === "answer") await result.collectArrays();
  else if (/^explain\b/i.test(statement)) console.log((await result.collectArrays())[0][0]);
  else await result.show(Number.POSITIVE_INFINITY, false);
}

if (statements.length === 0 && (output === "json" || output === "answer")) console.log("[]");
for (const [index, statement] of statements.entries()) {
  await runStatement(statement, index === statements.length - 1).catch((error) => {
    if (statements.length > 1)
      note(`In statement ${index + 1} of ${statements.length}, ${plain(shorten(statement, 80))}`);
    throw error;
  });
}
await spark.stop();
