import { readdirSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { loggedSession, sortedRows } from "../adaptive/session.js";

const { spark, folder, under, eventsOf } = await loggedSession();
spark.conf.set("spark.sql.shuffle.partitions", 4);

const TOTALS = `SELECT k, count(*) + (SELECT max(id) FROM range(3)) FROM (SELECT id % 7 AS k FROM range(0, 700, 1, 3))
  JOIN range(5) ON k = id GROUP BY k`;
const EXPECTED = sortedRows([0, 1, 2, 3, 4].map((k) => [k, 102]));
const answer = async (frame) => sortedRows(await frame.collectArrays());
const shuffles = () => readdirSync(folder, { recursive: true }).filter((path) => /shuffle[^/]*\d$/.test(path)).length;

/** The stages that the jobs list, and how many of them ran. */
async function stagesOf(frame) {
  const events = await eventsOf(async () => expect(await answer(frame)).toEqual(EXPECTED));
  const jobs = events.filter(({ Event }) => Event === "SparkListenerJobStart");
  const ran = events.filter(({ Event }) => Event === "SparkListenerStageCompleted").length;
  return { jobs: jobs.map((job) => job["Stage IDs"].length), ran };
}

describe.each([true, false])("with AQE %s", (adaptive) => {
  const testUnder = (name, work) => test(name, () => under({ "adaptive.enabled": adaptive }, work));

  testUnder("a second collect is one job, which skips its map stage", async () => {
    const frame = await spark.sql(TOTALS);
    expect((await stagesOf(frame)).ran).toBe(5);
    expect(await stagesOf(frame)).toEqual({ jobs: [2], ran: 1 });
    expect((await stagesOf(await spark.sql(TOTALS))).ran).toBe(5);
  });

  testUnder("a broadcast in the last stage is sent again, and not built again", async () => {
    const frame = await spark.sql("SELECT id, 102 FROM range(100) JOIN range(5) USING (id)");
    expect((await stagesOf(frame)).ran).toBe(2);
    expect(await stagesOf(frame)).toEqual({ jobs: [1], ran: 1 });
  });

  testUnder("collects at once, and one after a change of settings, give the same rows", async () => {
    const frame = await spark.sql(TOTALS);
    await answer(frame);
    expect(await Promise.all([frame, frame, frame].map(answer))).toEqual([EXPECTED, EXPECTED, EXPECTED]);
    expect((await under({ "shuffle.partitions": 3 }, () => stagesOf(frame))).ran).toBe(5);
  });
});

test("only the latest DataFrames keep their shuffle files", async () => {
  const frames = [];
  for (let size = 1; size <= 12; size++) frames.push(spark.range(size).repartition(2));
  for (const frame of frames) await frame.collect();
  await vi.waitFor(() => expect(shuffles()).toBe(8));
  expect(await frames[0].collect()).toHaveLength(1);
});
