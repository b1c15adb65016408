/** `npm run parity`: Spillway beside recordings of Apache Spark. docs/internals/parity.md is the manual. */
import { resolve } from "node:path";
import { Command } from "commander";
import { chooseCases, inParity, readRecording, writeRecording } from "./case.js";
import { differences, type Run, TABLE_HEAD, tableRow } from "./compare.js";
import { realSpark, runCase, runInOneJvm, runLogged, SPILLWAY, SPILLWAY_COMMAND } from "./engines.js";
import { type HeapBracket, smallestHeap } from "./heaps.js";
import { changes, readSnapshot, writeSnapshot } from "./snapshot.js";

const HEAP_TOLERANCE = 0.15;
const FIRST_HEAP = 698;
/** A JVM whose heap is still full after the error can hang before it has said so. */
const EXIT_WHEN_FULL = ["--driver-java-options", "-XX:+ExitOnOutOfMemoryError"];
const FLIGHTS_FLAGS = ["--master", "local[1]", "--driver-memory", "1g"];

interface Comparison {
  readonly name: string;
  readonly sparks: readonly Run[];
  run(): Run;
  /** Any differences other than those from Spark. */
  also?(ours: Run): string[];
}

function check(comparisons: readonly Comparison[], asTable?: boolean): void {
  let matched = 0;
  if (asTable) console.log(TABLE_HEAD);
  for (const { name, sparks, run, also } of comparisons) {
    const ours = run();
    const found = [...differences(ours, sparks), ...(also?.(ours) ?? [])];
    if (found.length === 0) matched++;
    if (asTable) console.log(tableRow(name, ours, sparks[0]));
    else if (found.length === 0) console.log(`matches ${name}`);
    if (found.length > 0) console.log([`DIFFERS ${name}`, ...found].join("\n    "));
  }
  console.log(`${matched} of ${comparisons.length} match Spark`);
  if (matched < comparisons.length) process.exitCode = 1;
}

function checkCases(choices: string[], { update }: { update?: boolean }): void {
  const snapshot = readSnapshot();
  const comparisons = chooseCases("cases", choices).map((each) => ({
    name: each.name,
    sparks: readRecording<Run>(each.file),
    run: () => runCase(SPILLWAY, each),
    also(ours: Run): string[] {
      if (update) snapshot.set(each.name, ours);
      return each.file.startsWith(inParity("cases")) ? changes(each, ours, snapshot.get(each.name)) : [];
    },
  }));
  check(comparisons);
  if (update) writeSnapshot(snapshot);
}

function record(choices: string[], { oneJvm }: { oneJvm?: boolean }): void {
  const cases = chooseCases("cases", choices);
  // With one task at a time Spark repeats its figures exactly. With more, two runs show their spread.
  const turns = cases.flatMap((each) => (each.flags.includes("local[1]") ? [each] : [each, each]));
  const runs = oneJvm ? runInOneJvm(turns) : turns.map((each) => runCase(realSpark(), each));
  for (const each of cases) {
    const own = runs.filter((_, at) => turns[at] === each);
    writeRecording(each.file, own);
    console.log(`recorded ${each.name}: ${own[0].outcome}`);
  }
}

function checkFlights(size: string, data: string, { table }: { table?: boolean }): void {
  const comparisons = ["bad", "good", "best"].map((job) => ({
    name: `${job}-${size}`,
    sparks: readRecording<Run>(inParity("flights", `${job}-${size}`)),
    run: () =>
      runLogged(
        [...SPILLWAY_COMMAND, "lab", "flights", job],
        () => [...FLIGHTS_FLAGS, "--data", resolve(data), "--rows", String(1e6 * Number.parseInt(size, 10)), "--json"],
        (_, stdout) => JSON.parse(stdout).jobs[0].rows,
      ),
  }));
  check(comparisons, table);
}

/** It prints no figure and runs only Spark, so that a job can be kept out of the fit. */
function recordHeaps(choices: string[]): void {
  for (const job of chooseCases("heaps", choices)) {
    writeRecording(job.file, [smallestHeap(realSpark(EXIT_WHEN_FULL), job, FIRST_HEAP)]);
    console.log(`recorded ${job.name}`);
  }
}

function checkHeaps(choices: string[]): void {
  for (const job of chooseCases("heaps", choices)) {
    const [spark] = readRecording<HeapBracket>(job.file);
    const ours = smallestHeap(SPILLWAY, job, spark.succeeds);
    const ratio = ours.succeeds / spark.succeeds;
    const isNear = Math.abs(ratio - 1) <= HEAP_TOLERANCE;
    const [mine, theirs] = [ours, spark].map(({ fails, succeeds }) => `${fails} to ${succeeds} MiB`);
    const name = job.model ? `${job.name} (${job.model})` : job.name;
    console.log(`${isNear ? "matches" : "DIFFERS"} ${name}: ${mine}, Spark ${theirs} (${ratio.toFixed(2)}x)`);
    if (!isNear) process.exitCode = 1;
  }
}

const program = new Command("npm run parity --");
program
  .command("check [cases...]", { isDefault: true })
  .description("run cases, chosen by file or by the start of their names, and compare them with their recordings")
  .option("--update", "accept our figures as the snapshot, and write the page that shows them")
  .action(checkCases);
program
  .command("record <cases...>")
  .description("run cases on Spark, and save their recordings")
  .option("--one-jvm", "several times quicker; not for a case that may fill the heap")
  .action(record);
program
  .command("flights <size> <data>")
  .description("compare the lab's three jobs at 2m or 10m rows; the data is generated if the folder has none")
  .option("--table", "print the figures as Markdown")
  .action(checkFlights);
program
  .command("heaps [jobs...]")
  .description("compare the smallest heaps in which jobs succeed")
  .option("--record", "search on Spark instead, and save what it needs")
  .action((jobs, options) => (options.record ? recordHeaps : checkHeaps)(jobs));

try {
  program.parse();
} catch (error) {
  program.error((error as Error).message);
}
