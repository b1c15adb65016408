import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { SparkSession } from "spillway";
import { col, lit, udf } from "spillway/functions";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { scratch, spillway, start } from "../lab/helpers.js";

const TOKEN = "hunter2-hunter2";
const PATIENT = ["--conf", "spark.network.timeout=100s"];

afterEach(() => vi.unstubAllEnvs());

async function mock(options: object = {}) {
  const settings = JSON.stringify({ script: "whole", ...options });
  const server = fork(new URL("mock-server.mjs", import.meta.url), [settings], { execArgv: [] });
  onTestFinished(() => void server.kill("SIGKILL"));
  const [{ port }] = await once(server, "message");
  const calls = [];
  server.on("message", (call) => calls.push(call));
  const called = (wanted: string) =>
    vi.waitUntil(() => calls.find(({ method }) => method === wanted), { timeout: 100_000 });
  return { server, port, remote: `sc://127.0.0.1:${port}`, calls, called };
}

async function connect(remote: string, settings: object = {}) {
  const spark = await SparkSession.builder()
    .remote(remote)
    .config({ "spark.network.timeout": "100s", ...settings })
    .create();
  onTestFinished(() => spark.stop());
  return spark;
}

test("a result that takes two streams comes whole, and stopping drops the caches and the session", async () => {
  const { remote, called, calls } = await mock({ script: "resumed" });
  const spark = await connect(remote);
  expect(await spark.range(2).cache().collect()).toEqual([{ id: 0n }, { id: 1n }]);
  expect((await called("ReattachExecute")).request.lastResponse).toBe("0");
  await spark.stop();
  await called("ReleaseSession");
  expect(calls.filter(({ request }) => request.unpersist)).toHaveLength(1);
});

test("a result that is cut short or has other types is an error", async () => {
  const [cut, mistyped] = await Promise.all([mock({ script: "cut" }), mock({ script: "mistyped" })]);
  await expect((await connect(cut.remote)).range(2).collect()).rejects.toThrow("before it was complete");
  await expect((await connect(mistyped.remote)).range(2).collect()).rejects.toThrow("REMOTE_SCHEMA_MISMATCH");
});

test("a server that dies in mid-query fails the action and all later calls, and then cannot be reached", async () => {
  const { server, remote, called } = await mock({ script: "endless" });
  const spark = await connect(remote);
  const collected = spark.range(2).collect();
  await called("ExecutePlan");
  server.kill("SIGKILL");
  await expect(collected).rejects.toMatchObject({ errorClass: "REMOTE_CONNECTION_LOST" });
  expect(() => spark.range(2).explain()).toThrow("Lost the Spark Connect server");
  await expect(connect(remote)).rejects.toThrow(`Cannot reach a Spark Connect server at ${remote.slice(5)}`);
});

test.skipIf(process.platform === "win32")("a server that freezes counts as lost", async () => {
  const { server, remote } = await mock({ script: "endless" });
  const rows = (await vi.waitFor(() => connect(remote, { "spark.network.timeout": "2s" }), 100_000))
    .range(2)
    .toLocalIterator();
  expect((await rows.next()).value).toEqual({ id: 0n });
  server.kill("SIGSTOP");
  await expect(rows.next()).rejects.toThrow("no answer for 2 s");
  server.kill("SIGKILL");
});

test("an AbortSignal, and leaving an iterator, interrupt the operation", async () => {
  const { remote, called, calls } = await mock({ script: "endless" });
  const spark = await connect(remote);
  const controller = new AbortController();
  const collected = spark.range(2).collect({ signal: controller.signal });
  const { request } = await called("ExecutePlan");
  controller.abort();
  await expect(collected).rejects.toMatchObject({ errorClass: "SPARK_JOB_CANCELLED" });
  expect((await called("Interrupt")).request.operation).toBe(request.operation);
  calls.length = 0;
  for await (const _ of spark.range(2).toLocalIterator()) break;
  expect((await called("Interrupt")).request.operation).toBe((await called("ExecutePlan")).request.operation);
});

test.skipIf(process.platform === "win32")("Ctrl-C interrupts the operation and releases the session", async () => {
  const { remote, called } = await mock({ script: "endless" });
  const { child, done } = start(["sql", "--remote", remote, ...PATIENT, "-e", "SELECT * FROM range(2)"]);
  const { request } = await called("ExecutePlan");
  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 130, stdout: "" });
  expect((await called("Interrupt")).request.operation).toBe(request.operation);
  expect((await called("ReleaseSession")).request.session).toBe(request.session);
});

test("what cannot go is refused before any plan is sent", async () => {
  const { remote, calls } = await mock();
  const spark = await connect(remote);
  const frame = spark.range(2);
  expect(() => frame.select(udf((id) => id, "long")(col("id")))).toThrow("have no JavaScript");
  expect(() => spark.udf.register("same", (id) => id, "long")).toThrow("have no JavaScript");
  expect(() => frame.rdd).toThrow("only DataFrame plans");
  expect(() => spark.sparkContext.parallelize([1])).toThrow("only DataFrame plans");
  expect(() => spark.conf.set("spark.memory.fraction", 0.3)).toThrow("fixed when it started");
  await expect(connect(remote, { "spark.executor.memory": "2g" })).rejects.toThrow("fixed when it started");
  await expect(spark.read.arrow("x")).rejects.toThrow("no data source for Arrow");
  await expect(spark.read.csv("x", { skipRows: 1 })).rejects.toThrow("no option skipRows");
  await expect(spark.read.csv("x", { heade: true })).rejects.toThrow("Did you mean header?");
  await expect(frame.write.mode("overwrite").json("./")).rejects.toThrow("working folder");
  const deep = Array.from({ length: 600 }).reduce((more) => more.filter(lit(true)), frame);
  await expect(deep.collect()).rejects.toThrow("too deep for Spark Connect");
  const zoned = frame.selectExpr("hour(timestamp_seconds(id))");
  spark.conf.set("spark.sql.session.timeZone", "Pacific/Chatham");
  await expect(zoned.collect()).rejects.toThrow("was defined in the time zone");
  expect(calls.map(({ method }) => method)).not.toContain("ExecutePlan");
  await expect(connect((await mock({ version: "3.5.1" })).remote)).rejects.toThrow("Use Spark 4");
});

test("the token and other headers reach the server, and nothing else", async () => {
  const { remote, called, calls } = await mock({ token: TOKEN });
  const spark = await connect(`${remote}/;token=${TOKEN};x-team=blue`);
  expect(await spark.range(2).collect()).toHaveLength(2);
  expect((await called("ExecutePlan")).headers).toMatchObject({ "x-team": "blue" });
  expect(spark.conf.get("spark.remote")).toBe(remote);
  expect(inspect([spark, calls.map(({ request }) => request)], { depth: null })).not.toContain(TOKEN);
  const refused = await connect(`${remote}/;token=wrong-${TOKEN}`).catch((error) => error);
  expect(refused.errorClass).toBe("REMOTE_ACCESS_DENIED");
  expect(inspect(refused, { depth: null })).not.toContain(TOKEN);
});

test.each([
  [["sql", "--remot=REMOTE", "-e", "SELECT 1"], "unknown option"],
  [["sql", "--master", "REMOTE", "-e", "SELECT 1"], "--remote"],
  [["sql", "--conf", "REMOTE", "-e", "SELECT 1"], "--remote"],
  [["submit", "--remote=", "REMOTE"], "not valid"],
  [["sql", "--remote", "REMOTE", "--executor-memory", "2g", "-e", "SELECT 1"], "fixed when it started"],
  [["lab", "flights", "--remote", "REMOTE", "--master", "local"], "Drop one"],
])("spillway %j fails without showing the token", async (args, reason) => {
  const { remote } = await mock();
  const { code, stdout, stderr } = await spillway(
    args.map((arg) => arg.replace("REMOTE", `${remote}/;token=${TOKEN}`)),
  );
  expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining(reason)]);
  expect(stderr).not.toContain(TOKEN);
});

test.skipIf(spawnSync("openssl", ["version"]).error)("TLS takes only a certificate that is trusted", async () => {
  const folder = scratch();
  const tls = { key: join(folder, "key.pem"), cert: join(folder, "cert.pem") };
  const request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=localhost";
  spawnSync("openssl", [
    ...request.split(" "),
    "-addext",
    "subjectAltName=DNS:localhost",
    "-keyout",
    tls.key,
    "-out",
    tls.cert,
  ]);
  const { port, calls } = await mock({ token: TOKEN, tls });
  const remote = `sc://localhost:${port}/;use_ssl=true;token=${TOKEN}`;
  await expect(connect(remote)).rejects.toThrow("NODE_EXTRA_CA_CERTS");
  expect(calls).toEqual([]);
  vi.stubEnv("NODE_EXTRA_CA_CERTS", tls.cert);
  // gRPC's own variable would replace all of Node's authorities.
  vi.stubEnv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", undefined);
  const run = await spillway(["sql", "--remote", remote, ...PATIENT, "--json", "-e", "SELECT * FROM range(2)"]);
  expect(run.code, run.stderr).toBe(0);
  expect(JSON.parse(run.stdout)).toEqual([{ id: 0 }, { id: 1 }]);
  expect(run.stderr).not.toContain(TOKEN);
  expect(readdirSync(run.cwd)).toEqual([]);
});

test("a local run loads neither gRPC nor protobuf", async () => {
  const program = join(scratch(), "local.mjs");
  writeFileSync(
    program,
    `import { createRequire } from "node:module";
     import { SparkSession } from "spillway";
     const spark = await SparkSession.builder().master("local[1]").create();
     await spark.range(1).collect();
     await spark.stop();
     console.log(Object.keys(createRequire(import.meta.url).cache).filter((path) => /grpc|protobufjs/.test(path)).length);`,
  );
  expect((await spillway(["submit", program])).stdout).toBe("0\n");
});
