import type { DataFrame } from "spillway";
import { hash, sum } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": true,
  "spark.sql.adaptive.coalescePartitions.enabled": false,
  "spark.sql.autoBroadcastJoinThreshold": -1,
  "spark.sql.shuffle.partitions": 32,
};

export default function job({ orders, customers }: Tables): DataFrame {
  return orders
    .join(customers, "customer")
    .groupBy("customer")
    .agg(sum(hash("basket", "profile")).as("signature"));
}
