import type { DataFrame } from "spillway";
import { col, explode, hash, lit, pmod, sequence, when } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.autoBroadcastJoinThreshold": -1,
  "spark.sql.shuffle.partitions": 32,
};

const HOT_CUSTOMER = 7;
const SALTS = 16;

export default function job({ orders, customers }: Tables): DataFrame {
  // Only the hot customer needs more than one salt, and so more than one copy.
  const salts = when(col("customer").eq(HOT_CUSTOMER), SALTS).otherwise(1);
  const saltedOrders = orders.withColumn("salt", pmod(hash("id"), salts));
  const saltedCustomers = customers.withColumn("salt", explode(sequence(lit(0), salts.minus(1))));
  return saltedOrders.join(saltedCustomers, ["customer", "salt"]).drop("salt");
}
