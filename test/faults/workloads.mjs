// Jobs that spill, shuffle, cache and write, each with its answer worked out in plain JavaScript.
import { existsSync } from "node:fs";

const ROWS = 24_000;
const ids = Array.from({ length: ROWS }, (_, id) => id);
const SOURCE = `(SELECT id, id * 7919 % ${ROWS} AS place, id % 1009 AS k, md5(string(id)) AS pad FROM range(0, ${ROWS}, 1, 3))`;
const ascending = (numbers) => numbers.sort((a, b) => a - b);
const firsts = async (frame, signal) => (await frame.collectArrays({ signal })).map(([first]) => Number(first));

function sumsByKey() {
  const sums = Array(1009).fill(0);
  for (const id of ids) sums[id % 1009] += id;
  return ascending(sums);
}

export const SETTINGS = {
  "spark.testing.memory": "1500k",
  "spark.testing.reservedMemory": 0,
  "spark.buffer.pageSize": "32k",
  "spark.storage.unrollMemoryThreshold": "16k",
  "spark.shuffle.sort.initialBufferSize": 128,
  "spark.sql.shuffle.partitions": 3,
  "spark.sql.autoBroadcastJoinThreshold": -1,
  "spark.sql.adaptive.advisoryPartitionSizeInBytes": "200k",
  "spark.sql.adaptive.coalescePartitions.minPartitionSize": "100k",
  "spark.sql.inMemoryColumnarStorage.batchSize": 500,
};

export const WORKLOADS = {
  sort: {
    run: async (spark, signal) => firsts(await spark.sql(`SELECT * FROM ${SOURCE} ORDER BY place`), signal),
    answer: () => ids.toSorted((a, b) => ((a * 7919) % ROWS) - ((b * 7919) % ROWS)),
  },
  join: {
    async run(spark, signal) {
      const pairs = `${SOURCE} a JOIN ${SOURCE} b ON a.pad = b.pad`;
      return ascending(
        await firsts(await spark.sql(`SELECT sum(b.id), max(b.pad) FROM ${pairs} GROUP BY a.k`), signal),
      );
    },
    answer: sumsByKey,
  },
  cache: {
    async run(spark, signal) {
      const frame = (await spark.sql(`SELECT *, md5(pad) AS more FROM ${SOURCE}`)).repartition(6, "id").cache();
      await frame.count({ signal });
      frame.createOrReplaceTempView("cached");
      const joined = "SELECT /*+ BROADCAST(r) */ c.* FROM cached c JOIN range(2000) r ON k = r.id SORT BY more";
      return ascending(await firsts(await spark.sql(joined), signal));
    },
    answer: () => ids,
  },
  // Where a row goes depends on the order in which a spilling sort returns equal keys, which a second run may change.
  salted: {
    async run(spark, signal) {
      const sorted = `(SELECT * FROM ${SOURCE} DISTRIBUTE BY id SORT BY k % 2)`;
      const salted = `SELECT * FROM (SELECT *, int(rand(1) * 100) AS salt FROM ${sorted}) DISTRIBUTE BY salt`;
      return ascending(await firsts(await spark.sql(salted), signal));
    },
    answer: () => ids,
  },
  write: {
    async run(spark, signal, output) {
      const frame = (await spark.sql(`SELECT *, id % 3 AS part FROM ${SOURCE}`)).repartition(4);
      try {
        await frame.write.format("json").partitionBy("part").save(output, { signal });
      } catch (error) {
        throw existsSync(output) ? new Error(`A failed write left ${output}`) : error;
      }
      return ascending(await firsts(await spark.read.schema("id long").json(output), signal));
    },
    answer: () => ids,
  },
};
