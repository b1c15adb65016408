// Finds each airport's highest tail number in two ways. Compare the shuffle and the spill.
import type { RDD, SparkSession } from "spillway";
import { compare, flights } from "./shared.js";

const ROWS = Number(process.argv[2] ?? 6_000_000);

function tails(spark: SparkSession): RDD<[string, string]> {
  return flights(spark, ROWS).map(({ origin, tailNumber }) => [origin, tailNumber]);
}

function higher(a: string, b: string): string {
  return a > b ? a : b;
}

async function report(highest: RDD<[string, string]>): Promise<string> {
  const byAirport = await highest.collectAsMap();
  return `${byAirport.size} airports, A0 has ${byAirport.get("A0")}`;
}

await compare({
  // Every value crosses the shuffle, and the reducers gather them all before the first is looked at.
  groupByKey: {
    run: (spark) =>
      report(
        tails(spark)
          .groupByKey(2)
          .mapValues((all) => all.reduce(higher), { higher }),
      ),
  },
  // Each map task sends one value for each airport.
  reduceByKey: { run: (spark) => report(tails(spark).reduceByKey(higher, 2)) },
});
