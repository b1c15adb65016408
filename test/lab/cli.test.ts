import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { settingsFromFlags } from "#lab/launch/settings.js";
import { readRun } from "#lab/log/reader.js";
import { scratch, spillway, start } from "./helpers.js";

const MiB = 2 ** 20;

function project(files: Record<string, string>) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

describe("flags", () => {
  test.each([
    [{ executorMemory: "2g", executorCores: "2", totalExecutorCores: "5" }, "local-cluster[2,2,2048]"],
    [{ executorCores: "3" }, "local-cluster[1,3,1024]"],
    [{ totalExecutorCores: "4", numExecutors: "2" }, "local-cluster[2,2,1024]"],
    [{ driverMemory: "2g" }, undefined],
  ])("%o gives the master %s", (flags, master) => {
    expect(settingsFromFlags(flags)["spark.master"]).toBe(master);
  });

  test("a default cluster takes its shape from the flags, and gives way to --master", () => {
    const cluster = { executors: 2, cores: 2, settings: { "spark.driver.memory": "2g" } };
    expect(settingsFromFlags({ executorMemory: "512m" }, cluster)).toMatchObject({
      "spark.master": "local-cluster[2,2,512]",
      "spark.driver.memory": "2g",
    });
    expect(settingsFromFlags({ master: "local[2]" }, cluster)).toEqual({ "spark.master": "local[2]" });
  });

  test("a named flag outranks --conf, and that the properties file", () => {
    const text =
      "\ufeff# sizes\r\nspark.driver.memory   3g\r\nspark.app.name = from \\\r\n  file\r\nspark.sql.shuffle.partitions: 3\r\n";
    const propertiesFile = join(project({ "spark.conf": text }), "spark.conf");
    expect(
      settingsFromFlags({
        propertiesFile,
        driverMemory: "1g",
        conf: ["spark.driver.memory=2g", "spark.sql.shuffle.partitions=4", "a=b=c"],
      }),
    ).toEqual({
      "spark.driver.memory": "1g",
      "spark.app.name": "from file",
      "spark.sql.shuffle.partitions": "4",
      a: "b=c",
    });
  });

  test.each([
    [
      { master: "spark://host:7077", executorCores: "2", totalExecutorCores: "4" },
      "--master 'local-cluster[2,2,1024]'",
    ],
    [{ conf: ["spark.sql.shuffle.partitions"] }, "key=value"],
    [{ driverMemory: "1.5g" }, "a whole size"],
    [{ executorCores: "4", totalExecutorCores: "2" }, "too few"],
    [{ deployMode: "cluster" }, "Drop --deploy-mode"],
  ])("%o is refused", (flags, reason) => {
    expect(() => settingsFromFlags(flags)).toThrow(reason);
  });
});

describe("submit", () => {
  test("runs TypeScript from a CommonJS project, with code above flags, and its own arguments", async () => {
    const folder = project({
      "package.json": '{"type":"commonjs"}',
      "rows.ts": "export enum Rows { Few = 5 }",
      "app.ts": `import { SparkSession } from "spillway";
        import { Rows } from "./rows.js";
        const spark: SparkSession = await SparkSession.builder().config("spark.sql.shuffle.partitions", 3).getOrCreate();
        const settings = ["spark.master", "spark.sql.shuffle.partitions"].map((key) => spark.conf.get(key));
        console.log(await spark.range(Rows.Few).count(), ...settings, ...process.argv.slice(2));`,
    });
    const flags = [
      "--class",
      "Main",
      "--master",
      "local[1]",
      "--executor-memory",
      "1g",
      "-c",
      "spark.sql.shuffle.partitions=9",
    ];
    const { code, stdout, stderr } = await spillway(["submit", ...flags, "app.ts", "--master", "mine"], folder);
    expect({ code, stdout }).toEqual({ code: 0, stdout: "5 local[1] 3 --master mine\n" });
    expect(stderr).toMatch(/--class .* ignored.*--executor-memory has no effect/s);
    expect(readRun(join(folder, ".spillway/events"))).toMatchObject({
      name: "app.ts",
      engine: "Spillway",
      ended: true,
    });
  });

  test("an error names the user's line, without the engine's frames", async () => {
    const app =
      'import { SparkSession } from "spillway";\ntype Unused = 1;\nconst spark = await SparkSession.builder().getOrCreate();\nspark.range(1).select("idd");';
    const { code, stderr } = await spillway(["submit", "app.ts"], project({ "app.ts": app }));
    expect(code).toBe(1);
    expect(stderr).toMatch(/AnalysisException.*idd.*app\.ts:4:/s);
    expect(stderr).not.toContain("packages/engine");
  });

  const ENDINGS = { "an abort": ['process.kill(process.pid, "SIGKILL")', 137], "Ctrl-C": ["for (;;);", 130] };
  test.each(Object.entries(ENDINGS))("%s leaves a report and no scratch files", async (_, [ending, exitCode]) => {
    const folder = project({
      "app.js": `import { SparkSession } from "spillway";
        const spark = await SparkSession.builder().master("local[1]").getOrCreate();
        await spark.range(1000).persist("DISK_ONLY").count();
        await new Promise((wake) => setTimeout(wake, 100));
        console.log("working");
        ${ending}`,
    });
    const running = start(["submit", "-c", "spark.local.dir=local", "-c", "spark.ui.enabled=false", "app.js"], folder);
    await running.sees(/working/);
    if (exitCode === 130) running.child.kill("SIGINT");
    const { code, stderr } = await running.done;
    expect(code).toBe(exitCode);
    expect(existsSync(join(folder, /Report: (.*)/.exec(stderr)?.[1] ?? "none"))).toBe(true);
    expect(readdirSync(join(folder, "local"))).toEqual([]);
  });
});

describe("sql", () => {
  test("a mistyped setting is an error that names the fix", async () => {
    const { code, stderr } = await spillway(["sql", "-c", "spark.sql.shufle.partitions=4", "-e", "SELECT 1"]);
    expect(stderr).toContain("Did you mean spark.sql.shuffle.partitions?");
    expect(code).toBe(1);
  });

  test("--json prints the last result, with every digit", async () => {
    const script =
      "\ufeffCREATE TEMP VIEW t AS SELECT 'a;b' AS s; -- one; two\r\nSELECT 1;\r\nSELECT s, 9223372036854775807 AS n, 0.10 AS d, double('NaN') AS x, array(1L, null) AS a FROM t;\r\n";
    const { stdout } = await spillway(
      ["sql", "--master", "local[1]", "--json", "-f", "q.sql"],
      project({ "q.sql": script }),
    );
    expect(stdout).toBe('[{"s":"a;b","n":9223372036854775807,"d":0.10,"x":"NaN","a":[1,null]}]\n');
  });

  test("a table has every row, and a bad query fails with its cause", async () => {
    const { code, stdout, stderr } = await spillway([
      "sql",
      "--master",
      "local[1]",
      "-e",
      "SELECT id FROM range(30); SELECT 1 / 0",
    ]);
    expect(stdout).toContain("|29 |");
    expect(stderr).toMatch(/In statement 2 of 2, SELECT 1 \/ 0\n.*DIVIDE_BY_ZERO/s);
    expect(code).toBe(1);
  });

  test.each([
    ["latin1", ["-f", "text"]],
    ["utf16le", ["-e", "SELECT 1", "--properties-file", "text"]],
  ])("a file in %s is refused, and not misread", async (encoding, args) => {
    const folder = scratch();
    writeFileSync(join(folder, "text"), "SELECT 'café'", encoding);
    const { code, stderr } = await spillway(["sql", ...args], folder);
    expect(stderr).toContain("text is not in UTF-8.\nSave it as UTF-8.");
    expect(code).toBe(1);
  });
});

test("a program's syntax error shows its line, and no stack", async () => {
  const { code, stderr } = await spillway(["submit", "job.ts"], project({ "job.ts": "\nconst rows: = 3;" }));
  expect(stderr).toMatch(/SyntaxError: .*job.ts:2:13: Unexpected "="\nconst rows: = 3;\n {12}\^\n$/);
  expect(code).toBe(1);
});

describe("lab flights", () => {
  test("every job gives the answer of a plain pass over the files, which are generated once", async () => {
    const folder = scratch();
    const lab = ["lab", "flights", "--master", "local[2]", "-c", "spark.sql.shuffle.partitions=16", "--data", "d"];
    const first = await spillway(
      [...lab, "bad", "good", "best", "salted", "aqe", "--rows", "3k", "--pad", "20", "--json"],
      folder,
    );
    expect(first.stderr).toContain("Generating 3,000 flights");
    expect(readdirSync(join(folder, "d"))).toEqual(["airport_dim", "flights_json"]);

    const table = (name: string) =>
      readdirSync(join(folder, "d", name))
        .filter((file) => file.startsWith("part-"))
        .flatMap((file) =>
          readFileSync(join(folder, "d", name, file), "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line)),
        );
    const flights = table("flights_json");
    const expected = table("airport_dim").map(({ airport, city }) => {
      const fares = flights.filter((flight) => flight.arr_airport === airport).map((flight) => flight.fare_usd);
      return [city, fares.length, expect.closeTo(fares.reduce((a, b) => a + b) / fares.length, 1.99)];
    });
    const { jobs, report } = JSON.parse(first.stdout);
    expect(jobs).toHaveLength(5);
    for (const { rows } of jobs) expect(rows.sort()).toEqual(expected.sort((a, b) => (a[0] < b[0] ? -1 : 1)));
    expect(readRun(jobs[0].eventLog).settings).toMatchObject({
      "spark.sql.shuffle.partitions": "16",
      "spark.sql.adaptive.enabled": "false",
    });
    expect(existsSync(join(folder, report))).toBe(true);

    const again = await spillway([...lab, "best", "--rows", "10"], folder);
    expect(again.stderr).toContain("holds 3,000 flights, not the 10 of --rows");
    expect(again.stdout).toMatch(/New York.*Join +BroadcastHashJoin/s);
  });

  test("Ctrl-C while generating leaves no data", async () => {
    const folder = scratch();
    mkdirSync(join(folder, "d"));
    const running = start(["lab", "flights", "--data", "d", "--rows", "5m", "--pad", "0"], folder);
    await expect
      .poll(() => readdirSync(join(folder, "d"), { recursive: true }).length, { timeout: 60_000 })
      .toBeGreaterThan(3);
    running.child.kill("SIGINT");
    expect((await running.done).code).toBe(130);
    expect(readdirSync(join(folder, "d"))).toEqual([]);
  });

  test.each([
    [["worst"], 'no job "worst"'],
    [["--rows", "1.5"], "--rows must be"],
    [["--skew", "90%"], "--skew must be"],
    [["--rows", "1e15"], "free"],
  ])("%s is refused", async (args, reason) => {
    expect(await spillway(["lab", "flights", ...args])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(reason),
    });
  });
});

describe("memory", () => {
  test("gives the sizes that Spark has for a 1g executor of two cores", async () => {
    const { stdout } = await spillway([
      "memory",
      "--executor-memory",
      "1g",
      "--executor-cores",
      "2",
      "--data-size",
      "1t",
      "--partitions",
      "2000",
      "--json",
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      unified: 455_501_414,
      storageRegion: 227_750_707,
      pageSize: 8 * MiB - 16,
      container: 1408 * MiB,
      perTask: 549_755_814,
    });
  });

  test("draws a production cluster, and refuses a heap that Spark would", async () => {
    const big = await spillway([
      "memory",
      "--master",
      "yarn",
      "--num-executors",
      "100",
      "--executor-cores",
      "4",
      "--executor-memory",
      "8g",
      "--data-size",
      "1t",
    ]);
    expect(big.stdout).toMatch(/100 executors.*5\.1 GiB for each task.*spill/s);
    expect((await spillway(["memory", "--driver-memory", "400m"])).stderr).toContain("must be at least 471859200");
  });
});
