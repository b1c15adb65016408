// The good job broadcasts the airports, so the join needs no shuffle. Its repartition brings the hot key back.
import { SparkSession, StorageLevel } from "spillway";
import { broadcast, desc } from "spillway/functions";
import { folder, printFaresByCity } from "./shared.js";

const spark = await SparkSession.builder()
  .defaults({
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.sql.adaptive.enabled": true,
    "spark.sql.adaptive.skewJoin.enabled": true,
    "spark.sql.shuffle.partitions": 400,
  })
  .getOrCreate();

const flights = await spark.read.json(`${folder}/flights_json`);
const airports = await spark.read.json(`${folder}/airport_dim`);

const joined = flights.join(broadcast(airports), flights.col("arr_airport").eq(airports.col("airport")));
await joined.persist(StorageLevel.MEMORY_ONLY_SER).count();

await printFaresByCity(joined.repartition("city").sortWithinPartitions(desc("fare_usd")));
await spark.stop();
