// What the examples here have in common: the data, and a way to run one job under several settings and compare the logs.
import { type RDD, type SettingValue, SparkError, SparkSession } from "spillway";
import { type NamedSummary, readRun, sideBySide, summarize } from "spillway/lab";

export const KRYO = { "spark.serializer": "org.apache.spark.serializer.KryoSerializer" };

export interface Flight {
  readonly id: number;
  readonly origin: string;
  readonly tailNumber: string;
  readonly delay: number;
  readonly fare: number;
}

/** About 30 bytes of data each, from 100 airports. */
export function flights(spark: SparkSession, count: number): RDD<Flight> {
  return spark.sparkContext.range(0, count, 1, 8).map((id) => ({
    id,
    origin: `A${(id * 37) % 100}`,
    tailNumber: `N${10_000 + ((id * 31) % 9973)}`,
    delay: id % 90,
    fare: 49.5 + (id % 400),
  }));
}

export interface Variant {
  readonly settings?: Readonly<Record<string, SettingValue>>;
  run(spark: SparkSession): Promise<unknown>;
}

/** Runs each variant in a session of its own, with two cores and a 512 MiB heap. */
export async function compare(variants: Readonly<Record<string, Variant>>): Promise<void> {
  const runs: NamedSummary[] = [];
  for (const [name, { settings, run }] of Object.entries(variants)) {
    const spark = await SparkSession.builder()
      .appName(name)
      .config("spark.eventLog.enabled", true)
      .defaults({ "spark.master": "local[2]", "spark.driver.memory": "512m", ...settings })
      .getOrCreate();
    try {
      console.log(`${name}: ${await run(spark)}`);
    } catch (error) {
      if (!(error instanceof SparkError)) throw error;
      console.log(`${name}: ${error.message}\n`);
    }
    await spark.stop();
    runs.push({ name, summary: summarize(readRun(spark.eventLogPath as string)) });
  }
  console.log(`\n${sideBySide(runs)}`);
}
