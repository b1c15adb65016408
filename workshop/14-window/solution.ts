import type { DataFrame } from "spillway";
import { broadcast, col, max } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 32,
};

export default function job({ games }: Tables): DataFrame {
  const record = games.agg(max("score").as("best"));
  return games
    .crossJoin(broadcast(record))
    .withColumn("behind", col("best").minus(col("score")))
    .drop("best");
}
