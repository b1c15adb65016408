import type { DataFrame } from "spillway";
import { avg, count, desc, round } from "spillway/functions";

/** Every job takes one argument: the folder that holds flights_json and airport_dim. */
export const folder = process.argv[2] ?? "data";

/** The question that every job answers: how many flights arrive in each city, and at what average fare? */
export async function printFaresByCity(flightsWithCity: DataFrame): Promise<void> {
  const rows = await flightsWithCity
    .groupBy("city")
    .agg(count("*").as("flights"), round(avg("fare_usd"), 2).as("avg_fare"))
    .orderBy(desc("flights"))
    .collectArrays();
  console.log(JSON.stringify(rows.map(([city, flights, fare]) => [city, Number(flights), fare])));
}
