// The bad job with other settings: adaptive execution measures the shuffle and splits JFK's partition.
import { SparkSession } from "spillway";
import { desc } from "spillway/functions";
import { folder, printFaresByCity } from "./shared.js";

const spark = await SparkSession.builder()
  .defaults({
    "spark.sql.adaptive.enabled": true,
    // The defaults are 256m and 64m of compressed shuffle data, which the lab's hot partition never reaches.
    "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "1m",
    "spark.sql.adaptive.advisoryPartitionSizeInBytes": "1m",
    "spark.sql.autoBroadcastJoinThreshold": -1,
    "spark.sql.shuffle.partitions": 400,
  })
  .getOrCreate();

const flights = await spark.read.json(`${folder}/flights_json`);
const airports = await spark.read.json(`${folder}/airport_dim`);

const joined = flights.join(airports, flights.col("arr_airport").eq(airports.col("airport")));
await joined.cache().count();

await printFaresByCity(joined.orderBy(desc("fare_usd")));
await spark.stop();
