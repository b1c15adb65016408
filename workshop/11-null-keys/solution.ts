import type { DataFrame } from "spillway";
import { col, lit } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.autoBroadcastJoinThreshold": -1,
  "spark.sql.shuffle.partitions": 32,
};

export default function job({ orders, customers }: Tables): DataFrame {
  const members = orders.filter(col("customer").isNotNull()).join(customers, "customer", "left");
  const guests = orders.filter(col("customer").isNull()).withColumn("profile", lit(null).cast("string"));
  return members.unionByName(guests);
}
