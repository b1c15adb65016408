// The bad job shuffles every column of every flight to meet 13 airports, and then sorts rows that it only averages.
import { SparkSession } from "spillway";
import { desc } from "spillway/functions";
import { folder, printFaresByCity } from "./shared.js";

const spark = await SparkSession.builder()
  .defaults({
    "spark.serializer": "org.apache.spark.serializer.JavaSerializer",
    "spark.sql.adaptive.enabled": false,
    "spark.sql.autoBroadcastJoinThreshold": -1,
    "spark.sql.shuffle.partitions": 400,
  })
  .getOrCreate();

const flights = await spark.read.json(`${folder}/flights_json`);
const airports = await spark.read.json(`${folder}/airport_dim`);

// A sort-merge join: all the flights to JFK go to one task, which must sort them.
const joined = flights.join(airports, flights.col("arr_airport").eq(airports.col("airport")));
await joined.cache().count();

await printFaresByCity(joined.orderBy(desc("fare_usd")));
await spark.stop();
