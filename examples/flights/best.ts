// The best job reads two columns once, and shuffles only each task's 13 partial sums.
import { SparkSession } from "spillway";
import { broadcast } from "spillway/functions";
import { folder, printFaresByCity } from "./shared.js";

const spark = await SparkSession.builder().getOrCreate();

// A schema saves the pass over the files that inference needs.
const flights = await spark.read.schema("arr_airport string, fare_usd double").json(`${folder}/flights_json`);
const airports = await spark.read.json(`${folder}/airport_dim`);

await printFaresByCity(flights.join(broadcast(airports), flights.col("arr_airport").eq(airports.col("airport"))));
await spark.stop();
