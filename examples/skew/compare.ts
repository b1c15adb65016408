// Runs one skewed join in six ways, and compares them from their event logs. Argument: the number of orders.
import { type DataFrame, type SettingValue, SparkSession } from "spillway";
import { broadcast, col, concat, count, hash, lit, pmod, rpad, sum, when } from "spillway/functions";
import { type NamedSummary, readRun, sideBySide, summarize } from "spillway/lab";
import { hotKeys, saltedJoin, splitJoin } from "spillway/skew";

const ORDERS = Number(process.argv[2] ?? 2_000_000);
const CUSTOMERS = 1000;

interface Remedy {
  readonly settings?: Readonly<Record<string, SettingValue>>;
  join(orders: DataFrame, customers: DataFrame): DataFrame | Promise<DataFrame>;
}

const plain: Remedy = { join: (orders, customers) => orders.join(customers, "customer") };

const REMEDIES: Readonly<Record<string, Remedy>> = {
  // One task sorts all the orders of the hot customer, and spills.
  plain,
  // No help: a key is never divided, however many partitions there are.
  "more partitions": { ...plain, settings: { "spark.sql.shuffle.partitions": 1000 } },
  salted: { join: (orders, customers) => saltedJoin(orders, customers, "customer", { salts: 16 }) },
  split: {
    join: async (orders, customers) =>
      splitJoin(orders, customers, "customer", { hotKeys: await hotKeys(orders, "customer") }),
  },
  // The default sizes, 256m and 64m, are for larger data than this.
  aqe: {
    ...plain,
    settings: {
      "spark.sql.adaptive.enabled": true,
      "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "1m",
      "spark.sql.adaptive.advisoryPartitionSizeInBytes": "1m",
    },
  },
  // The best cure when one side is small: the large side is not shuffled at all.
  broadcast: { join: (orders, customers) => orders.join(broadcast(customers), "customer") },
};

async function run(name: string, remedy: Remedy): Promise<NamedSummary> {
  const spark = await SparkSession.builder()
    .appName(`skew: ${name}`)
    .config("spark.eventLog.enabled", true)
    .defaults({
      "spark.master": "local[2]",
      "spark.driver.memory": "512m",
      "spark.sql.adaptive.enabled": false,
      "spark.sql.autoBroadcastJoinThreshold": -1,
      ...remedy.settings,
    })
    .getOrCreate();
  const id = col("id");
  // Customer 0 places nine orders in ten.
  const customer = when(id.mod(10).lt(9), 0).otherwise(pmod(hash(id), CUSTOMERS));
  const orders = spark.range(0, ORDERS, 1, 8).select(id, customer.as("customer"), rpad(hash(id), 96, "x").as("note"));
  const customers = spark
    .range(0, CUSTOMERS, 1, 2)
    .select(id.cast("int").as("customer"), concat(lit("name-"), id.cast("string")).as("name"));

  // The checksum reads every column, so that none is pruned, and shows that every remedy gives the same rows.
  const joined = await remedy.join(orders, customers);
  const [[rows, checksum]] = await joined.agg(count("*"), sum(hash("*"))).collectArrays();
  console.log(`${name.padEnd(16)} ${rows} rows, checksum ${checksum}`);
  await spark.stop();
  return { name, summary: summarize(readRun(spark.eventLogPath as string)) };
}

const runs: NamedSummary[] = [];
for (const [name, remedy] of Object.entries(REMEDIES)) runs.push(await run(name, remedy));
console.log(`\n${sideBySide(runs)}`);
