/**
 * Word count and reduceByKey, beside a warm PySpark and a warm Spark in Scala. Each engine has two cores and a 1 GiB
 * heap, and all must give the same answers. Arguments: the number of records, and the number of timed runs.
 */
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type RDD, SparkSession } from "spillway";
import { python, type SparkProcess, scala } from "./rdd/spark.js";

const RECORDS = Number(process.argv[2] ?? 10_000_000);
const RUNS = Number(process.argv[3] ?? 1);
const SETTINGS = { "spark.driver.memory": "1g" };
const WORKLOADS = {
  "word count": "words",
  "reduceByKey, 1,000 keys": "sums 1000",
  "reduceByKey, 1,000,000 keys": "sums 1000000",
};
/** How many times as fast as PySpark each must be. */
const TARGET = 2;

interface Engine {
  /** Gives the number of keys and the sum of their totals. */
  run(workload: string): Promise<string>;
  stop(): Promise<unknown>;
}

/** Lines of ten words, out of 50,000 of which a few are very common, as in real text. */
function writeText(path: string): void {
  let state = 1;
  const word = (): string => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor(50_000 ** (state / 2_147_483_647))
      .toString(26)
      .replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)])
      .concat("ing");
  };
  for (let left = RECORDS / 10; left > 0; left -= 10_000) {
    const lines = Array.from(
      { length: Math.min(left, 10_000) },
      () => `${Array.from({ length: 10 }, word).join(" ")}\n`,
    );
    appendFileSync(path, lines.join(""));
  }
}

async function spillway(text: string): Promise<Engine> {
  const spark = await SparkSession.builder().master("local[2]").config(SETTINGS).getOrCreate();
  const sc = spark.sparkContext;
  const words = (): RDD<[unknown, number]> =>
    sc
      .textFile(text, 4)
      .flatMap((line) => line.split(" "))
      .map((word) => [word, 1]);
  const sums = (keys: number): RDD<[unknown, number]> =>
    sc.range(0, RECORDS, 1, 4).map((n) => [(n * 7919) % keys, n % 100], { keys });
  return {
    async run(workload): Promise<string> {
      const pairs = workload === "words" ? words() : sums(Number(workload.split(" ")[1]));
      const totals = pairs.reduceByKey((a, b) => a + b).values();
      const figures = await totals.aggregate(
        [0, 0],
        (a, n) => [a[0] + 1, a[1] + n],
        (a, b) => [a[0] + b[0], a[1] + b[1]],
      );
      return figures.join(" ");
    },
    stop: () => spark.stop(),
  };
}

function peer(child: SparkProcess): Engine {
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async run(workload): Promise<string> {
      child.stdin.write(`${workload}\n`);
      for (let line = await lines.next(); !line.done; line = await lines.next())
        if (line.value.startsWith("= ")) return line.value.slice(2);
      throw new Error(`Spark ended during ${workload}.`);
    },
    stop(): Promise<unknown> {
      child.stdin.end();
      return once(child, "close");
    },
  };
}

const answers = new Map<string, string>();

/** The best time of each workload, in seconds, after one run to warm up. */
async function time(name: string, engine: Engine): Promise<number[]> {
  const best: number[] = [];
  for (const workload of Object.values(WORKLOADS)) {
    const times: number[] = [];
    for (let run = 0; run <= RUNS; run++) {
      const began = performance.now();
      const answer = await engine.run(workload);
      times.push((performance.now() - began) / 1000);
      if (answer !== (answers.get(workload) ?? answer))
        throw new Error(`${name} gives ${answer} for ${workload}, not ${answers.get(workload)}.`);
      answers.set(workload, answer);
    }
    best.push(Math.min(...times.slice(1)));
  }
  await engine.stop();
  console.error(`${name}: ${best.map((seconds) => seconds.toFixed(2)).join(", ")} s`);
  return best;
}

const folder = mkdtempSync(join(tmpdir(), "spillway-rdd-"));
try {
  const text = join(folder, "words.txt");
  const args = [text, String(RECORDS)];
  writeText(text);
  const ours = await time("Spillway", await spillway(text));
  const pySpark = await time("PySpark", peer(python("peer", folder, SETTINGS, args)));
  const jvm = await time("Scala", peer(scala("Peer", folder, SETTINGS, args)));
  const beside = (theirs: number[], at: number): string =>
    `${theirs[at].toFixed(2)} s (${(theirs[at] / ours[at]).toFixed(1)}x)`;
  console.log("| Workload | Spillway | PySpark | Scala |\n| --- | --- | --- | --- |");
  for (const [at, name] of Object.keys(WORKLOADS).entries())
    console.log(`| ${name} | ${ours[at].toFixed(2)} s | ${beside(pySpark, at)} | ${beside(jvm, at)} |`);
  if (pySpark.some((seconds, at) => seconds < TARGET * ours[at])) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
