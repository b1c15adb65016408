import { type DataFrame, Window } from "spillway";
import { row_number } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.shuffle.partitions": 200,
  "spark.sql.adaptive.advisoryPartitionSizeInBytes": "1m",
};

export default function job({ messages }: Tables): DataFrame {
  const inThread = Window.partitionBy("thread").orderBy("id");
  return messages.withColumn("position", row_number().over(inThread));
}
