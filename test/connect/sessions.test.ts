import { expect, test } from "vitest";
import { readRun } from "#lab/log/reader.js";
import { spillway, start, writeLog } from "../lab/helpers.js";

const [A, B, C] = ["a", "b", "c"].map((digit) => "00000000-0000-0000-0000-00000000000".concat(digit));
const connect = (kind, sessionId, eventTime, more = {}) => ({
  Event: `org.apache.spark.sql.connect.service.SparkListenerConnect${kind}`,
  sessionId,
  eventTime,
  ...more,
});
const opened = (id, time, name) => [
  connect("SessionStarted", id, time),
  connect("OperationStarted", id, time, { sparkSessionTags: [`spillway:${name}`] }),
];
const job = (id, session?: string) => [
  {
    Event: "SparkListenerJobStart",
    "Job ID": id,
    "Stage Infos": [{ "Stage ID": id }],
    Properties: session && { "spark.job.tags": `SparkConnect_OperationTag_User__Session_${session}_Operation_1` },
  },
  { Event: "SparkListenerStageCompleted", "Stage Info": { "Stage ID": id } },
];

test("a session of a Connect server's log has its own jobs and time, whatever ran beside it", () => {
  const log = writeLog([
    ...[...job(0), ...opened(A, 1000, "bad"), ...job(1), ...opened(B, 2000, "good"), ...job(2, B), ...job(3, A)],
    ...[connect("SessionClosed", A, 3000), ...opened(C, 4000, "bad"), ...job(4, C), ...job(5, B)],
  ]);
  const stagesOf = (session) => readRun(`${log}#${session}`).stages.map(({ id }) => id);
  expect([A, "good", "bad"].map(stagesOf)).toEqual([[1, 3], [2, 5], [4]]);
  expect(readRun(`${log}#${A}`)).toMatchObject({ name: "bad on Spark", start: 1000, latest: 3000, ended: true });
  expect(() => readRun(`${log}#best`)).toThrow("The newest are: bad, good.");
});

test("the UI shows the sessions that it is given, and refuses one that the log lacks", async () => {
  const log = writeLog([...opened(A, 1000, "bad"), ...opened(B, 2000, "good"), ...job(0, A), ...job(1, B)]);
  const [url] = await start(["ui", `${log}#good`, `${log}#${A}`, "--port", "0"]).sees(/http:\S+/);
  expect(await (await fetch(`${url}api/runs`)).json()).toMatchObject([
    { id: B, name: "good on Spark" },
    { id: A, name: "bad on Spark" },
  ]);
  expect(await spillway(["ui", `${log}#best`])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The newest are: bad, good."),
  });
});
