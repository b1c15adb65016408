/** The comparisons of the strategy suite. Each entry becomes one chart, with a panel for each of its comparisons. */
import { type DataFrame, type RDD, type SparkSession, type StorageLevelName, Window } from "spillway";
import { broadcast, col, lag, max, sum } from "spillway/functions";
import type { Strategies, Variant } from "spillway/lab";
import { saltedJoin, splitJoin } from "spillway/skew";

const CUSTOMERS = 50_000;
const HOT_CUSTOMER = 7;
const KRYO = "org.apache.spark.serializer.KryoSerializer";

/** Nothing adapts or broadcasts unless a variant asks for it. */
export const SHARED_SETTINGS = {
  "spark.master": "local[2]",
  "spark.driver.memory": "450m",
  "spark.sql.adaptive.enabled": false,
  "spark.sql.autoBroadcastJoinThreshold": -1,
  "spark.sql.shuffle.partitions": 16,
};

function variantsOf<Choice>(
  choices: readonly Choice[],
  describe: (choice: Choice) => [string, Variant],
): Strategies["variants"] {
  return Object.fromEntries(choices.map(describe));
}

/** `rows` scales every table but the customers. */
export function suite(rows: number): Record<string, readonly Strategies[]> {
  /** About 150 bytes a row. */
  const orders = (spark: SparkSession, hotPercent = 0): DataFrame =>
    spark
      .range(0, rows, 1, 8)
      .selectExpr(
        "id",
        `IF(pmod(id, 100) < ${hotPercent}, ${HOT_CUSTOMER}, pmod(hash(id), ${CUSTOMERS})) AS customer`,
        "pmod(hash(id, 1), 10000) AS amount",
        "rpad(CAST(hash(id) AS string), 112, '.') AS note",
      );
  const customers = (spark: SparkSession): DataFrame =>
    spark.range(0, CUSTOMERS, 1, 2).selectExpr("CAST(id AS int) AS customer", "concat('name-', id) AS name");

  const joins = (hotPercent: number): Strategies => {
    const joinWith =
      (join: (left: DataFrame, right: DataFrame) => DataFrame) =>
      (spark: SparkSession): DataFrame =>
        join(orders(spark, hotPercent), customers(spark));
    const hot = { hotKeys: [HOT_CUSTOMER] };
    return {
      title: `One customer has ${hotPercent}% of the orders`,
      job: joinWith((left, right) => left.join(right, "customer")),
      variants: {
        "sort-merge": {},
        "sort-merge, AQE": {
          settings: {
            "spark.sql.adaptive.enabled": true,
            "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "2m",
            "spark.sql.adaptive.advisoryPartitionSizeInBytes": "2m",
          },
        },
        salted: joinWith((left, right) => saltedJoin(left, right, "customer", hot)),
        split: joinWith((left, right) => splitJoin(left, right, "customer", hot)),
        "shuffled hash": joinWith((left, right) => left.join(right.hint("shuffle_hash"), "customer")),
        broadcast: joinWith((left, right) => left.join(broadcast(right), "customer")),
      },
    };
  };

  const previousAmount = (spark: SparkSession): DataFrame =>
    orders(spark).withColumn("previous", lag("amount", 1).over(Window.partitionBy("customer").orderBy("id")));

  const askThreeTimes = (level?: StorageLevelName) => async (spark: SparkSession) => {
    const table = orders(spark).withColumn("note", col("note").substr(1, 100));
    if (level) table.persist(level);
    const answers = [];
    for (const digit of ["1", "2", "3"])
      answers.push(await table.filter(col("note").startsWith(digit)).agg(sum("amount"), max("id")).collect());
    return { ...answers };
  };

  const objects = (spark: SparkSession): RDD<{ id: number; airport: string; fare: number }> =>
    spark.sparkContext.range(0, rows / 2, 1, 8).map((id) => ({ id, airport: `A${id % 97}`, fare: 0.5 + (id % 400) }));
  const countThreeTimes = (level: StorageLevelName) => async (spark: SparkSession) => {
    const cached = objects(spark).persist(level);
    const counts = [];
    for (const least of [100, 200, 300])
      counts.push(await cached.filter(({ fare }) => fare > least, { least }).count());
    return counts;
  };

  const machines = [450, 900].flatMap((heap) => [1, 2].map((cores) => ({ heap, cores })));
  const offHeap = { "spark.memory.offHeap.enabled": true, "spark.memory.offHeap.size": "256m" };
  return {
    joins: [0, 50, 90].map(joins),
    partitions: [
      {
        title: "A window, by shuffle partitions",
        job: previousAmount,
        variants: variantsOf([1, 2, 8, 32, 200, 2000], (count) => [
          `${count} partition${count === 1 ? "" : "s"}`,
          { settings: { "spark.sql.shuffle.partitions": count } },
        ]),
      },
    ],
    salts: [
      {
        title: "A join at 90% skew, salting every key",
        variants: variantsOf([1, 2, 4, 8, 16], (salts) => [
          `${salts} salt${salts === 1 ? "" : "s"}`,
          { job: (spark) => saltedJoin(orders(spark, 90), customers(spark), "customer", { salts }) },
        ]),
      },
    ],
    storage: [
      {
        title: "Three queries on a DataFrame",
        variants: {
          "no cache": askThreeTimes(),
          ...variantsOf(["MEMORY_ONLY", "MEMORY_AND_DISK", "DISK_ONLY"] as const, (level) => [
            level,
            { job: askThreeTimes(level) },
          ]),
          "OFF_HEAP, 256m": { job: askThreeTimes("OFF_HEAP"), settings: offHeap },
        },
      },
    ],
    serializers: [
      {
        title: "Three passes over a cached RDD",
        job: countThreeTimes("MEMORY_ONLY_SER"),
        variants: {
          objects: countThreeTimes("MEMORY_ONLY"),
          "bytes, Java": {},
          "bytes, Kryo": { settings: { "spark.serializer": KRYO } },
        },
      },
    ],
    cores: [
      {
        title: "A window in two partitions",
        job: previousAmount,
        settings: { "spark.sql.shuffle.partitions": 2 },
        variants: variantsOf(machines, ({ heap, cores }) => [
          `${cores} core${cores === 1 ? "" : "s"}, ${heap}m`,
          { settings: { "spark.master": `local[${cores}]`, "spark.driver.memory": `${heap}m` } },
        ]),
      },
    ],
    control: [{ title: "The same variant twice", job: previousAmount, variants: { first: {}, second: {} } }],
  };
}
