import { sum } from "../../../engine/src/common/units.js";
import { UsageError } from "../errors.js";
import { type DataFlags, dataFromFlags, ensureData, flightsProgram, hasFlights } from "../flights/data.js";
import { formatCount } from "../format.js";
import { type Finished, runApplication } from "../launch/application.js";
import { type DefaultCluster, settingsFromFlags } from "../launch/settings.js";
import { note } from "../terminal/text.js";
import type { SubmitFlags } from "./submit-flags.js";

type Row = [city: string, flights: number, averageFare: number];

export interface FlightsResult {
  readonly name: string;
  /** Absent if the job failed. */
  readonly rows?: Row[];
  readonly finished: Finished;
}

const JOBS = ["bad", "good", "best", "salted", "aqe"];

/** The cluster of the original exercise. */
const CLUSTER: DefaultCluster = {
  executors: 2,
  cores: 2,
  settings: { "spark.driver.memory": "2g", "spark.executor.memory": "1g" },
};

export async function run(named: string[], flags: DataFlags & SubmitFlags & { json?: boolean }): Promise<number> {
  const unknown = named.find((name) => !JOBS.includes(name));
  if (unknown !== undefined) throw new UsageError(`There is no job "${unknown}". The jobs are ${JOBS.join(", ")}.`);
  const settings = settingsFromFlags(flags, CLUSTER);
  const data = dataFromFlags(flags);
  if (flags.data !== undefined && hasFlights(data) && (flags.skew ?? flags.pad) !== undefined) {
    note(`Note: ${data.folder} already holds flights, so --skew and --pad have no effect.`);
  }
  const generated = await ensureData(data, settings);
  if (generated !== 0) return generated;

  const results: FlightsResult[] = [];
  const presenter = loadPresenter();
  for (const name of named.length > 0 ? named : JOBS.slice(0, 3)) {
    const finished = await runApplication({
      program: flightsProgram(name),
      args: [data.folder],
      settings,
      title: name,
      capture: true,
    });
    results.push({ name, finished, rows: finished.exitCode === 0 ? JSON.parse(finished.stdout) : undefined });
    if (finished.interrupted) break;
  }

  const answer = results.find((result) => result.rows)?.rows;
  const found = answer && sum(answer.map(([, flights]) => flights));
  if (flags.rows !== undefined && found !== undefined && found !== data.rows) {
    note(
      `Warning: ${data.folder} holds ${formatCount(found)} flights, not the ${formatCount(data.rows)} of --rows. It was used as it is.`,
    );
  }
  (await presenter).present(results, data.folder, flags.json === true);
  return results.findLast(({ finished }) => finished.exitCode !== 0)?.finished.exitCode ?? 0;
}

/** Loads what shows the results while the first job runs. */
async function loadPresenter(): Promise<typeof import("../flights/present.js")> {
  await new Promise(setImmediate);
  return import("../flights/present.js");
}
