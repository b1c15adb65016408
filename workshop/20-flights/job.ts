import type { Row } from "spillway";
import { avg, count, desc, round } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.autoBroadcastJoinThreshold": -1,
  "spark.sql.shuffle.partitions": 200,
};

export default async function job({ flights, airports }: Tables): Promise<Row[]> {
  const joined = flights.join(airports, flights.col("arr_airport").eq(airports.col("airport")));
  await joined.cache().count();
  return joined
    .orderBy(desc("fare_usd"))
    .groupBy("city")
    .agg(count("*").as("flights"), round(avg("fare_usd"), 2).as("avg_fare"))
    .orderBy(desc("flights"))
    .collect();
}
