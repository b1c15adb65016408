/** The engines that the formats benchmark times, each on two threads. */
import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { SparkSession } from "spillway";
import { connectDuckDb, inBench, sqlString } from "../peers/installed.js";
import { COLUMNS, type FormatName, type Query } from "./workload.js";

export interface Engine {
  readonly name: string;
  readonly formats: readonly FormatName[];
  /** Gives the query's one row, or nothing for a write. */
  run(query: Query, input: string, output: string): Promise<unknown[]>;
  stop(): Promise<void>;
}

const SCHEMA = COLUMNS.map(({ name, type }) => `${name} ${type}`).join(", ");
const PEER_FORMATS: FormatName[] = ["json", "csv", "parquet"];

export function spillway(spark: SparkSession): Engine {
  return {
    name: "Spillway",
    formats: [...PEER_FORMATS, "arrow"],
    async run({ reads, sql = "", writes }, input, output): Promise<unknown[]> {
      const table = await spark.read.format(reads).schema(SCHEMA).load(input);
      if (writes)
        return table.write
          .format(writes)
          .save(output)
          .then(() => []);
      table.createOrReplaceTempView("t");
      return (await (await spark.sql(sql)).collectArrays())[0];
    },
    stop: () => spark.stop(),
  };
}

/** One Spark application answers every query, a line of JSON each way. */
export function realSpark(): Engine {
  // spark-submit does not pass its input on, so Python starts the JVM itself.
  const libraries = join(process.env.SPARK_HOME ?? "", "python", "lib");
  const env = {
    ...process.env,
    PYTHONPATH: readdirSync(libraries)
      .map((name) => join(libraries, name))
      .join(delimiter),
    PYSPARK_SUBMIT_ARGS: "--master local[2] --driver-memory 2g --conf spark.ui.enabled=false pyspark-shell",
  };
  const child = spawn(process.env.PYSPARK_PYTHON ?? "python3", [inBench("formats/spark-peer.py")], {
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    name: "Spark",
    formats: PEER_FORMATS,
    async run(query, input, output): Promise<unknown[]> {
      child.stdin.write(`${JSON.stringify({ ...query, input, output, schema: SCHEMA })}\n`);
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        if (line.value.startsWith("[")) return JSON.parse(line.value);
      }
      throw new Error(`Spark ended during ${query.name}.`);
    },
    async stop(): Promise<void> {
      child.stdin.end();
    },
  };
}

export async function duckDb(): Promise<Engine> {
  const connection = await connectDuckDb({ threads: "2" });
  const columns = `columns = {${COLUMNS.map(({ name, type }) => `${name}: '${type}'`)}}`;
  const settings: Record<string, string> = {
    json: `, format = 'newline_delimited', ${columns}`,
    csv: `, header = false, auto_detect = false, quote = '"', escape = '\\', ${columns}`,
    parquet: "",
  };
  return {
    name: "DuckDB",
    formats: PEER_FORMATS,
    async run({ reads, sql, writes }, input, output): Promise<unknown[]> {
      await connection.run(
        `CREATE OR REPLACE VIEW t AS FROM read_${reads}(${sqlString(join(input, "part-*"))}${settings[reads]})`,
      );
      if (!writes) return (await connection.runAndReadAll(sql)).getRows()[0];
      await connection.run(`COPY t TO ${sqlString(output)} (FORMAT ${writes}, PER_THREAD_OUTPUT)`);
      return [];
    },
    stop: async () => connection.closeSync(),
  };
}
