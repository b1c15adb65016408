import { type DataFrame, Window } from "spillway";
import { lag } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 2,
};

export default function job({ payments }: Tables): DataFrame {
  const history = Window.partitionBy("account").orderBy("id");
  return payments.withColumn("previous", lag("amount", 1).over(history));
}
