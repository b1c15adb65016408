// A hot key does no harm to a count, because each map task sends one row for it. It hurts where its rows must move.
import { type DataFrame, type SparkSession, Window } from "spillway";
import { count, max, row_number } from "spillway/functions";
import { compareStrategies } from "spillway/lab";

const ROWS = Number(process.argv[2] ?? 2_000_000);

function orders(spark: SparkSession): DataFrame {
  return spark.range(0, ROWS, 1, 8).selectExpr("id", "IF(id % 10 < 9, 0, id % 1000) AS customer");
}

const result = await compareStrategies({
  title: "Three ways to count each customer's orders",
  settings: { "spark.master": "local[2]", "spark.sql.adaptive.enabled": false, "spark.sql.shuffle.partitions": 16 },
  samples: 3,
  variants: {
    groupBy: (spark) => orders(spark).groupBy("customer").agg(count("*").as("orders")),
    "repartition first": (spark) =>
      orders(spark).repartition("customer").groupBy("customer").agg(count("*").as("orders")),
    window: (spark) =>
      orders(spark)
        .withColumn("place", row_number().over(Window.partitionBy("customer").orderBy("id")))
        .groupBy("customer")
        .agg(max("place").as("orders")),
  },
});
console.log(result.table());
