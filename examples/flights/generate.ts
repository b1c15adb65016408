// Writes the lab's data. Arguments: a folder, and optionally the rows, the share forced to JFK and the notes' length.
import { type Column, SparkSession } from "spillway";
import { array, col, element_at, lit, rand, round, rpad, when } from "spillway/functions";

const CITIES = {
  JFK: "New York",
  SFO: "San Francisco",
  LAX: "Los Angeles",
  SEA: "Seattle",
  DEN: "Denver",
  ORD: "Chicago",
  ATL: "Atlanta",
  DFW: "Dallas",
  PHX: "Phoenix",
  BOS: "Boston",
  IAD: "Dulles",
  MIA: "Miami",
  LAS: "Las Vegas",
};
const AIRPORTS = Object.keys(CITIES);
const AIRLINES = ["UA", "DL", "AA", "SW", "BA", "LH", "AF", "EK", "QR", "SQ"];

function oneOf(values: string[], seed: number): Column {
  const position = rand(seed).multiply(values.length).cast("int").plus(1);
  return element_at(array(...values.map((value) => lit(value))), position);
}

const [folder = "data", rows = "2000000", skew = "0.9", pad = "256"] = process.argv.slice(2);
const spark = await SparkSession.builder().getOrCreate();

// A seeded rand() depends on the partition, so the four slices are part of the data's definition.
await spark
  .range(0, Number(rows), 1, 4)
  .select(
    col("id").plus(10_000_000).as("flight_id"),
    oneOf(AIRPORTS, 1).as("dep_airport"),
    when(rand(42).lt(Number(skew)), "JFK")
      .otherwise(oneOf(AIRPORTS, 99))
      .as("arr_airport"),
    oneOf(AIRLINES, 7).as("airline"),
    round(rand(3).multiply(500).plus(80), 2).as("fare_usd"),
    rpad(lit("flight meta "), Number(pad), "x").as("notes"),
  )
  .write.json(`${folder}/flights_json`);

await spark
  .createDataFrame(Object.entries(CITIES), "airport string, city string")
  .coalesce(1)
  .write.json(`${folder}/airport_dim`);
await spark.stop();
