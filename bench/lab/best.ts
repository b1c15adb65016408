/** The best job on a library. Arguments: DuckDB or Polars, and the data's folder. */
import { join } from "node:path";
import { connectDuckDb, loadPolars, partsOf, sqlString } from "../peers/installed.js";

const [peer, folder] = process.argv.slice(2);
const THREADS = 2;

async function onDuckDb(): Promise<unknown[][]> {
  const files = (table: string): string => `${sqlString(join(folder, table, "part-*"))}, format = 'newline_delimited'`;
  const connection = await connectDuckDb({ threads: String(THREADS) });
  const result = await connection.runAndReadAll(`
    SELECT city, count(*)::INT AS flights, round(avg(fare_usd), 2)
    FROM read_json(${files("flights_json")}, columns = {arr_airport: 'VARCHAR', fare_usd: 'DOUBLE'})
    JOIN read_json(${files("airport_dim")}) ON arr_airport = airport
    GROUP BY city ORDER BY flights DESC`);
  return result.getRows();
}

async function onPolars(): Promise<unknown[][]> {
  const pl = loadPolars(THREADS);
  const scan = (table: string): unknown[] => partsOf(join(folder, table)).map((file) => pl.scanJson(file));
  const fares = await pl
    .concat(scan("flights_json"))
    .join(pl.concat(scan("airport_dim")), { leftOn: "arr_airport", rightOn: "airport" })
    .groupBy("city")
    .agg(pl.len().alias("flights"), pl.col("fare_usd").mean().round(2))
    .sort("flights", true)
    .collect();
  return fares.rows();
}

console.log(JSON.stringify(await (peer === "DuckDB" ? onDuckDb() : onPolars())));
