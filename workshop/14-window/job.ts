import { type DataFrame, Window } from "spillway";
import { col, max } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 32,
};

export default function job({ games }: Tables): DataFrame {
  const best = max("score").over(Window.partitionBy());
  return games.withColumn("behind", best.minus(col("score")));
}
