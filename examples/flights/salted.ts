// The bad job with one change: a salt spreads each airport's flights over 16 join keys.
import { SparkSession } from "spillway";
import { desc, explode, lit, rand, sequence } from "spillway/functions";
import { folder, printFaresByCity } from "./shared.js";

const SALTS = 16;

const spark = await SparkSession.builder()
  .defaults({
    "spark.sql.adaptive.enabled": false,
    "spark.sql.autoBroadcastJoinThreshold": -1,
    "spark.sql.shuffle.partitions": 400,
  })
  .getOrCreate();

const flights = await spark.read.json(`${folder}/flights_json`);
const airports = await spark.read.json(`${folder}/airport_dim`);

// Each flight draws one salt. Each airport is repeated with every salt, so every flight still finds its match.
const saltedFlights = flights.withColumn("salt", rand(11).multiply(SALTS).cast("int"));
const saltedAirports = airports.withColumn("salt", explode(sequence(lit(0), lit(SALTS - 1))));
const sameAirport = saltedFlights.col("arr_airport").eq(saltedAirports.col("airport"));
const sameSalt = saltedFlights.col("salt").eq(saltedAirports.col("salt"));

const joined = saltedFlights.join(saltedAirports, sameAirport.and(sameSalt)).drop("salt");
await joined.cache().count();

await printFaresByCity(joined.orderBy(desc("fare_usd")));
await spark.stop();
