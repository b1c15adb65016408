import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { scratch, spillway } from "../lab/helpers.js";
import { PATIENT, TOKEN } from "./support.js";

const conf = (settings) => Object.entries(settings).flatMap((pair) => ["--conf", pair.join("=")]);
const REMOTE = ["--remote", inject("remote"), ...conf(PATIENT)];

async function json(args: string[], cwd?: string) {
  const { code, stdout, stderr } = await spillway([...args, "--json"], cwd);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("the lab gives the same answers there, and compare finds its job in the cluster's log", {
  timeout: 500_000,
}, async () => {
  const lab = [
    "lab",
    "flights",
    "bad",
    "good",
    "best",
    "salted",
    "aqe",
    "--rows",
    "5000",
    ...conf({ "spark.sql.shuffle.partitions": 4 }),
  ];
  const folder = scratch();
  // Each generates its own data.
  const [here, there] = await Promise.all([json([...lab, "--master", "local[2]"]), json([...lab, ...REMOTE], folder)]);
  const outcome = ({ jobs }) => jobs.map(({ name, rows, joins }) => ({ name, rows: rows.toSorted(), joins }));
  expect(outcome(there)).toEqual(outcome(here));
  expect(there.jobs[0].cachedMemoryBytes).toBeGreaterThan(0);
  expect(readFileSync(join(folder, there.report), "utf8")).not.toContain(TOKEN);

  const [serverLog] = there.jobs[0].eventLog.split("#");
  const { runs } = await json(["compare", here.jobs[0].eventLog, serverLog]);
  expect(runs.map(({ name }) => name)).toEqual(["bad", "bad on Spark"]);
  expect(runs[1].shuffleRows).toBe(runs[0].shuffleRows);
});

test("a sweep varies the session's settings", async () => {
  const file = join(scratch(), "query.sql");
  writeFileSync(file, "SELECT count(*) FROM range(100) a JOIN range(100) b USING (id)");
  const vary = [
    "--vary",
    "spark.sql.autoBroadcastJoinThreshold=-1,10m",
    "--samples",
    "1",
    ...conf({ "spark.sql.shuffle.partitions": 2 }),
  ];
  const { variants } = await json(["sweep", file, ...vary, ...REMOTE]);
  expect(variants.map(({ joins }) => joins)).toEqual([["SortMergeJoin"], ["BroadcastHashJoin"]]);
});
