import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { Decimal, type SparkContext, type SparkSession } from "spillway";
import { col, expr, udf } from "spillway/functions";
import { runApplication } from "spillway/lab";
import { beforeAll, expect, test } from "vitest";
import { folder, start } from "./support.js";

let spark: SparkSession;
let sc: SparkContext;
beforeAll(async () => {
  spark = await start();
  sc = spark.sparkContext;
});

test("an outer variable is named, and works once it is passed", async () => {
  const factor = 3;
  const scale = (n) => n * factor;
  await expect(sc.range(3).map(scale).collect()).rejects.toThrow(
    /user-code.test.ts:\d+ uses `factor`[\s\S]*\{ factor \}/,
  );
  await expect(spark.range(3).select(udf(scale, "int")("id")).collect()).rejects.toThrow("uses `factor`");
  expect(
    await sc
      .range(3)
      .map((n) => scale(n) + 1, { scale, factor })
      .collect(),
  ).toEqual([1, 4, 7]);
});

test("a variable with a similar name is not taken for the one that was passed", async () => {
  const [rate, rate2] = [1, 2];
  await expect(
    sc
      .range(3)
      .map((n) => n * rate2, { rate })
      .collect(),
  ).rejects.toThrow("uses `rate2`");
});

test("each task has its own copy of a variable, as it was when the function was given", async () => {
  const seen = [];
  const counted = sc.range(0, 6, 1, 3).map(() => seen.push(1), { seen });
  seen.push(1);
  expect(await counted.collect()).toEqual([1, 2, 1, 2, 1, 2]);
});

test("what cannot travel is refused on the line that gives it", () => {
  const numbers = sc.range(3);
  expect(() => numbers.map(async (n) => n)).toThrow("is async");
  expect(() => numbers.map(Math.max.bind(null, 1))).toThrow("native or bound");
  expect(() => numbers.map({ method() {} }.method)).toThrow("Wrap a method");
  expect(() => numbers.map(() => spark, { spark })).toThrow("`spark` cannot travel");
  expect(() => numbers.map((n) => n, { "a) {}; (b": 1 })).toThrow("not the name of a variable");
  expect(() => udf((n) => n)).toThrow("needs a return type");
});

test("an error in a function says which one", async () => {
  await expect(
    sc
      .range(3)
      .filter((n) => n.a.b)
      .count(),
  ).rejects.toThrow(/given to filter at user-code.test.ts:\d+ threw TypeError/);
  const fails = udf(() => JSON.parse("{"), "int");
  await expect(spark.range(3).select(fails()).collect()).rejects.toThrow(/FAILED_EXECUTE_UDF.*SyntaxError/);
  await expect(
    spark
      .range(3)
      .select(udf(() => 1.5, "int")())
      .collect(),
  ).rejects.toThrow(/UDF_RETURN_TYPE.*cannot hold 1.5/);
});

test("a UDF gets and gives the values of every type", async () => {
  const rows = await spark.sql(`SELECT true a, 1Y b, id, 1.5F f, 0.1D d, 12.50 n, 'é' s, X'01' x, date'2024-02-29' day,
    timestamp'2024-02-29 01:02:03' t, array(id, NULL) xs, map('k', 1) m, named_struct('p', 'q') st, cast(NULL AS int) z FROM range(3)`);
  const same = rows.schema.fields.map(({ name, type }) => udf((value) => value, type)(name).as(name));
  expect(await rows.select(same).collect()).toEqual(await rows.collect());
  const described = udf((n, id, z) => `${n.toString()} ${typeof id} ${z}`, "string")("n", "id", "z");
  expect(
    await rows
      .select(described, udf(() => "0.5", "decimal(3,2)")())
      .limit(1)
      .collectArrays(),
  ).toEqual([["12.50 bigint null", new Decimal(50n, 2)]]);
});

test("totals that wander past 2^53 and back are exact, and take each row once", async () => {
  const step = (id) => (id % 5n === 4n ? null : (id % 6000n < 3000n ? 1n : -1n) * (2n ** 42n + id));
  const calls = sc.longAccumulator();
  const counted = (id) => {
    calls.add(1);
    return step(id);
  };
  spark.udf.register("step", counted, "long", { step, calls });
  const steps = Array.from({ length: 15_000 }, (_, id) => step(BigInt(id))).filter((value) => value !== null);
  const total = steps.reduce((a, b) => a + b);
  const expected = {
    "sum(step(id))": total,
    "try_sum(step(id))": total,
    "sum(CAST(step(id) AS DECIMAL(20, 0)))": total,
    "max(step(id) + id * 1000000000000)": 14_998n * 10n ** 12n + step(14_998n),
    "max_by(id, step(id) * 0 + id * 1000000000000)": 14_998n,
  };
  for (const [term, value] of Object.entries(expected)) {
    const before = calls.value;
    const [[result]] = await (await spark.sql(`SELECT ${term} FROM range(0, 15000, 1, 1)`)).collectArrays();
    expect([term, String(result), calls.value - before]).toEqual([term, String(value), 15_000]);
  }
});

test("a UDF works wherever an expression does, and two are never taken for one", async () => {
  const parity = spark.udf.register("Parity", (id) => Number(id % 2n), "int");
  const grouped = await spark.sql(
    "SELECT parity(id), sum(parity(id + 1)) FROM range(10) WHERE id IN (SELECT id FROM range(9) WHERE parity(id) >= 0) GROUP BY parity(id) ORDER BY 1",
  );
  expect(await grouped.collect()).toEqual([
    { "Parity(id)": 0, "sum(Parity((id + 1)))": 5n },
    { "Parity(id)": 1, "sum(Parity((id + 1)))": 0n },
  ]);
  const [left, right] = [spark.range(4).as("l"), spark.range(2).as("r")];
  expect(await left.join(right, parity("l.id").eq(expr("parity(r.id)"))).count()).toBe(4);
  const plus = (amount) => udf((n) => n + amount, "int", { amount })("value");
  const local = spark.createDataFrame([1]);
  expect(await local.select(plus(1), plus(2)).collectArrays()).toEqual([[2, 3]]);
  expect(await local.repartition(2).select(plus(1), plus(2)).collectArrays()).toEqual([[2, 3]]);
  expect(await spark.range(50).select(udf(Math.random, "double")().as("r")).distinct().count()).toBe(50);
  expect(
    await spark
      .range(3)
      .where(parity(col("id")).eq(1))
      .count(),
  ).toBe(1);
  await expect(spark.sql("SELECT udf(X'00', 'a', '')")).rejects.toThrow("UNRESOLVED_ROUTINE");
});

test("broadcast variables and accumulators, in an RDD and in a UDF", async () => {
  const names = sc.broadcast(new Map([[1, "one"]]));
  const [misses, missed] = [sc.longAccumulator(), sc.collectionAccumulator()];
  const nameOf = (id) => {
    if (names.value.has(Number(id))) return names.value.get(Number(id));
    misses.add(1);
    missed.add({ id: Number(id) });
    return null;
  };
  const captures = { names, misses, missed };
  expect(await sc.range(3).map(nameOf, captures).collect()).toEqual([null, "one", null]);
  expect(
    await spark
      .range(2)
      .select(udf(nameOf, "string", captures)("id"))
      .collectArrays(),
  ).toEqual([[null], ["one"]]);
  expect([misses.value, missed.value.map(({ id }) => id).sort()]).toEqual([3, [0, 0, 2]]);
  await expect(sc.range(1).foreach(() => misses.value, captures)).rejects.toThrow("can only add");
  await names.destroy();
  await expect(sc.range(3).map(nameOf, captures).count()).rejects.toThrow("after it was destroyed");
});

test.each(["local[2]", "local-cluster[1,1,512]"])(
  "a TypeScript program with a module of its own runs under %s",
  async (master) => {
    writeFileSync(
      join(folder, "units.ts"),
      "enum Unit { Km = 1000 }\nconst UNIT: number = Unit.Km;\nexport const metres = (km: number): number => km * UNIT;",
    );
    writeFileSync(
      join(folder, "job.ts"),
      `import { SparkSession } from "spillway";
    import { udf } from "spillway/functions";
    import { metres } from "./units.js";
    const spark = await SparkSession.builder().getOrCreate();
    const sc = spark.sparkContext;
    const units = await sc.addModule(import.meta.resolve("./units.js"));
    const extra: number = 1;
    async function shadowing(extra: number) {
      return sc.range(2).map((n: number): number => units.metres(n) + extra, { units, extra }).collect();
    }
    const [[fromUdf]] = await spark.range(1).selectExpr("3 km").select(udf(metres, "int")("km")).collectArrays();
    console.log(JSON.stringify([await shadowing(5 * extra), fromUdf]));
    await spark.stop();`,
    );
    const settings = { "spark.master": master, "spark.eventLog.dir": folder };
    const { stdout, stderr } = await runApplication({
      program: join(folder, "job.ts"),
      settings,
      capture: true,
      silent: true,
    });
    expect([stderr, stdout]).toEqual(["", "[[5,1005],3000]\n"]);
  },
);

test("a program without user code does not load the libraries that only it needs", async () => {
  const entryPoints = ["index", "api/functions", "executor/thread"].map((name) => `packages/engine/src/${name}.ts`);
  const options = { bundle: true, write: false, metafile: true, outdir: folder, packages: "external" } as const;
  const { inputs } = (await build({ ...options, entryPoints, platform: "node", format: "esm" })).metafile;
  const loaded = new Set(entryPoints);
  for (const file of loaded) {
    for (const { path, kind } of inputs[file]?.imports ?? []) if (kind === "import-statement") loaded.add(path);
  }
  expect(loaded).toContain("packages/engine/src/executor/sinks.ts");
  expect([...loaded].filter((path) => /inspector|msgpackr|apache-arrow/.test(path))).toEqual([]);
});
