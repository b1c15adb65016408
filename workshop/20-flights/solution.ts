import type { Row } from "spillway";
import { avg, broadcast, count, desc, round } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": true,
};

export default function job({ flights, airports }: Tables): Promise<Row[]> {
  return flights
    .join(broadcast(airports), flights.col("arr_airport").eq(airports.col("airport")))
    .groupBy("city")
    .agg(count("*").as("flights"), round(avg("fare_usd"), 2).as("avg_fare"))
    .orderBy(desc("flights"))
    .collect();
}
