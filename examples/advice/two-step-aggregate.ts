// A salt also cures an aggregate that has to move rows: each key is aggregated in pieces, and the pieces are merged.
import type { DataFrame, SparkSession } from "spillway";
import { col, collect_set, size } from "spillway/functions";
import { compareStrategies } from "spillway/lab";

const ROWS = Number(process.argv[2] ?? 2_000_000);

function visits(spark: SparkSession): DataFrame {
  return spark.range(0, ROWS, 1, 64).selectExpr("IF(id % 10 < 9, 0, id % 7) AS site", "hash(id) AS visitor");
}

const result = await compareStrategies({
  title: "Each site's distinct visitors",
  settings: { "spark.master": "local[2]", "spark.sql.adaptive.enabled": false, "spark.sql.shuffle.partitions": 16 },
  samples: 3,
  variants: {
    "one step": (spark) =>
      visits(spark)
        .repartition("site")
        .groupBy("site")
        .agg(size(collect_set("visitor")).as("visitors")),
    // The salt is a function of the visitor, so no visitor is counted in two pieces.
    salted: (spark) =>
      visits(spark)
        .withColumn("salt", col("visitor").bitwiseAND(15))
        .repartition("site", "salt")
        .groupBy("site", "salt")
        .agg(size(collect_set("visitor")).as("piece"))
        .groupBy("site")
        .sum("piece")
        .toDF("site", "visitors"),
  },
});
console.log(result.table());
