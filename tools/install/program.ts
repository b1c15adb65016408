// A user's program. It touches each dependency that loads late or has native code.
import assert from "node:assert/strict";
import { type DataFrame, SparkSession } from "spillway";
import { col, sum, udf } from "spillway/functions";

// @ts-expect-error This fails to compile unless the package's types were found.
export const wrong: DataFrame = 1;

const spark = await SparkSession.builder().master("local[2]").getOrCreate();
await spark.range(1000).write.mode("overwrite").parquet("numbers");
const numbers = await spark.read.parquet("numbers");
const twice = udf((id: bigint) => 2n * id, "bigint");
const totals = numbers.groupBy(col("id").mod(2).as("odd")).agg(sum(twice("id")).as("total"));

assert.deepEqual(await totals.orderBy("odd").collect(), [
  { odd: 0n, total: 499_000n },
  { odd: 1n, total: 500_000n },
]);
assert.equal((await numbers.toArrow()).numRows, 1000);
await spark.stop();
console.log(`Ran on ${process.version}`);
