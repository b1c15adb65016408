import type { SparkSession } from "spillway";
import { compareStrategies } from "spillway/lab";

const join = (hint: string) => (spark: SparkSession) => {
  const orders = spark.range(Number(process.argv[2] ?? 2e6)).selectExpr("id % 1000 AS shop", "hash(id) AS amount");
  return orders.join(spark.range(1000).toDF("shop").hint(hint), "shop");
};
const variants = { merge: join("merge"), hash: join("shuffle_hash"), broadcast: join("broadcast") };
const result = await compareStrategies({ variants, samples: 3 });
console.log(result.table());
