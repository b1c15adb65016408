// A UDF remembers its results. The ledger cannot see them, so nothing spills: the heap just fills.
import type { SparkSession } from "spillway";
import { sum, udf } from "spillway/functions";
import { compare } from "./shared.js";

const ROWS = Number(process.argv[2] ?? 2_000_000);

async function run(spark: SparkSession, mostRemembered: number): Promise<string> {
  const routes = new Map<bigint, number[]>();
  const legs = udf(
    (id: bigint) => {
      if (routes.size >= mostRemembered) routes.clear();
      const route = routes.get(id) ?? new Array(64).fill(0.5);
      routes.set(id, route);
      return route.length;
    },
    "int",
    { routes, mostRemembered },
  );
  const [[total]] = await spark
    .range(0, ROWS, 1, 2)
    .agg(sum(legs("id")))
    .collectArrays();
  return `${total} legs`;
}

await compare({
  unbounded: { run: (spark) => run(spark, Number.POSITIVE_INFINITY) },
  bounded: { run: (spark) => run(spark, 1000) },
});
