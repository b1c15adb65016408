import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, ROOT, scratch, spillway, writeFiles } from "./support.js";

const root = scratch();
const [pack, desk] = [join(root, "my pack"), join(root, "my desk")];

const job = (body: string, settings = {}) => `export const settings = ${JSON.stringify(settings)};
export default async function job({ sales }: any, spark: any) { ${body} }`;
const CURE = 'return sales.groupBy("shop").sum("amount").collect();';
const STARTER = job('return sales.repartition(2).groupBy("shop").sum("amount").collect();');
const MANIFEST = { goals: { shuffleRows: 100 }, fixed: { "spark.sql.adaptive.enabled": true } };

function exercise(id: string, files: Record<string, string> = {}) {
  const all = {
    "exercise.json": JSON.stringify(MANIFEST),
    "lesson.md":
      "\ufeff# Sums\r\n\r\nStory.\r\n\r\n## Hint\r\n\r\nFirst.\r\n\r\n## Hint\r\n\r\nSecond.\r\n\r\n## Debrief\r\n\r\nMoral.",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the workshop fills it in
    "tables.sql": "CREATE TEMP VIEW sales AS SELECT id % 2 AS shop, id * ${seed} AS amount FROM range(0, 1000, 1, 2);",
    "job.ts": STARTER,
    "solution.ts": job(CURE),
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([name, content]) => [join(id, name), content]));
}

const workshop = (...args: string[]) => spillway(desk, "workshop", ...args);
const read = (path: string) => readFileSync(join(desk, path), "utf8");
const checkOf = (source: string, ...flags: string[]) => {
  writeFiles(desk, { "1-sums/job.ts": source });
  return workshop("check", "1", ...flags);
};

beforeAll(async () => {
  writeFiles(pack, exercise("1-sums"));
  const { code, text } = await spillway(root, "workshop", "verify", pack);
  expect(code).toBe(1);
  const answer = /"answer": "(\w+)"/.exec(text)?.[1];
  for (const id of ["1-sums", "10-last", "2-more"])
    writeFiles(pack, exercise(id, { "exercise.json": JSON.stringify({ ...MANIFEST, answer }) }));
  writeFiles(desk, { "README.md": "mine" });
  expect((await spillway(root, "workshop", "init", desk, "--pack", pack)).text).toContain("as they were: README.md");
});

describe("an attendee", () => {
  test("gets the lesson and its goals without the hints, and a link to the package", async () => {
    expect(read("1-sums/README.md")).toMatch(/^# Sums\n\nStory\.\n\n## To pass[\s\S]*Rows shuffled: at most 100/);
    expect(read("1-sums/README.md")).not.toMatch(/First|Moral/);
    expect(realpathSync(join(desk, "node_modules/spillway"))).toBe(realpathSync(ROOT));
    expect((await workshop("list")).text).toMatch(/1-sums Sums next 2-more Sums 10-last Sums 0 of 3 passed/);
  });

  test("is told which figure is off and where, and gets hints in steps", async () => {
    const { code, text } = await workshop("check");
    expect(code).toBe(1);
    expect(text).toMatch(/Rows shuffled: 1,004, and the goal is at most 100\. Look at stage 0/);
    expect((await workshop("hint")).text).not.toContain("Second");
    expect((await workshop("hint")).text).toMatch(/First.*Second/);
  });

  test.each([
    ["less data", job(CURE.replace("sales", 'sales.filter("amount < 500")')), [], "right shape, 2 collected rows"],
    [
      "another column name",
      job(CURE.replace('sum("amount")', "count()")),
      [],
      "is 2 collected rows (count, shop), and should be 2 collected rows (shop, sum(amount))",
    ],
    ["rows that were not collected", job(CURE.replace(".collect()", "")), [], "is a DataFrame of 2 rows"],
    [
      "the answer of a check, and no work",
      job('return [{ shop: 0, "sum(amount)": 499000 }, { shop: 1, "sum(amount)": 500000 }];'),
      [],
      "ran no task",
    ],
    ["a misspelt table", job(CURE).replace("{ sales }", "{ sale }"), [], 'no table "sale". This exercise has sales'],
    [
      "the answer of a run",
      job('return [{ shop: 0, "sum(amount)": 249500 }, { shop: 1, "sum(amount)": 250000 }];'),
      [],
      "answer is wrong",
    ],
    ["more heap", job(CURE), ["--driver-memory", "1g"], "The heap is 1.0 GiB, and this exercise allows 450.0 MiB"],
    ["more cores", job(CURE, { "spark.master": "local[2]" }), [], "cores is 2"],
    ["a larger region", job(CURE, { "spark.memory.fraction": 0.9 }), [], "unified region is 135.0 MiB"],
    [
      "off-heap memory",
      job(CURE, { "spark.memory.offHeap.enabled": true, "spark.memory.offHeap.size": "1g" }),
      [],
      "allows none",
    ],
    [
      "a pretended reserve",
      job(CURE, { "spark.testing.reservedMemory": "400m", "spark.testing.memory": "600m" }),
      [],
      "only pretends",
    ],
    ["a fixed setting", job(`spark.conf.set("spark.sql.adaptive.enabled", false); ${CURE}`), [], "is fixed at true"],
    [
      "another session",
      job(`await (await spark.constructor.builder().create()).stop(); ${CURE}`),
      [],
      "session of its own",
    ],
    ["work on the driver", job(`await spark.range(400000).collect(); ${CURE}`), [], "Bytes sent to the driver"],
    ["an early exit", job("process.exit(0);"), [], "ended before it returned"],
    ["a syntax error", "export default function (", [], "job.ts:1:"],
  ])("does not pass with %s", async (_, source, flags, reason) => {
    const { code, text } = await checkOf(source, ...flags);
    expect([code, text]).toEqual([1, expect.stringContaining(reason)]);
  });

  test("is shown the tables' columns, and the rows as the job returned them", async () => {
    writeFiles(desk, { "1-sums/job.ts": job('return sales.sort(sales.col("amount").desc()).limit(6).collect();') });
    const { text } = await workshop("run", "1");
    expect(text).toContain("Table sales: shop bigint, amount bigint");
    expect(text).toMatch(/6 rows, such as shop amount [─ ]+ 1 999 0 998 /);
  });

  test("passes with a cure of their own, and moves on", async () => {
    const { code, text } = await checkOf(job('return sales.coalesce(1).groupBy("shop").sum("amount").collect();'));
    expect([code, text]).toEqual([
      0,
      expect.stringMatching(/Before After.*Rows shuffled 1,004 none.*Moral\. Next: 2-more/),
    ]);
    expect((await workshop("list")).text).toContain("1 of 3 passed");
  });

  test("loses nothing to init or reset", async () => {
    for (const version of ["one", "two"]) {
      writeFiles(desk, { "1-sums/job.ts": version });
      await workshop("init", ".");
      expect(read("1-sums/job.ts")).toBe(version);
      await workshop("reset", "sums");
    }
    const files = ["README.md", "1-sums/job.saved-1.ts", "1-sums/job.saved-2.ts", "1-sums/job.ts"];
    expect(files.map(read)).toEqual(["mine", "one", "two", STARTER]);
  });

  test("can have each save checked", async () => {
    const watcher = spawn(process.execPath, [CLI, "workshop", "watch"], { cwd: desk });
    await once(watcher.stderr, "data");
    writeFiles(desk, { "10-last/job.ts": (await workshop("solution", "10")).stdout });
    let output = "";
    for await (const chunk of watcher.stdout) {
      output += chunk;
      if (/Next:|Stuck/.test(output)) break;
    }
    watcher.kill();
    expect(output).toMatch(/10-last[\s\S]*Passed/);
  });

  test("is told of a wrong name or folder", async () => {
    expect((await workshop("run", "smus")).text).toContain("Did you mean 1-sums?");
    expect((await spillway(root, "workshop", "list")).text).toContain("not a workshop folder");
  });
});

describe("an instructor", () => {
  test("has a sound exercise verified", async () => {
    expect(await spillway(root, "workshop", "verify", pack, "--only", "2")).toMatchObject({ code: 0 });
  });

  test.each([
    [{ "job.ts": job(CURE) }, "The starter passes."],
    [{ "job.ts": job('throw new Error("oops");') }, "fails for the wrong reason. The job failed. Error: oops"],
    [{ "solution.ts": STARTER }, "The solution fails. Rows shuffled"],
    [{ "job.ts": job(CURE.replace(".collect()", "")) }, "wrong reason. The answer is wrong. The result is a DataFrame"],
    [
      {
        "exercise.json": '{ "goals": { "cacheOnDisk": 0 } }',
        "solution.ts": job('await sales.persist("DISK_ONLY").count(); await sales.unpersist(); return 1;'),
      },
      "The solution fails. Cache on disk",
    ],
    [{ "exercise.json": '{ "goals": { "spil": 0 } }' }, 'There is no goal "spil". Did you mean "spill"?'],
    [{ "exercise.json": '{ "goals": { "spill": "lots" } }' }, 'The goal "spill" must be a whole size'],
    [{ "lesson.md": "No title" }, "must begin with a title"],
  ])("is told what is wrong with %j", async (files, fault) => {
    const faulty = join(root, "faulty");
    const manifest = readFileSync(join(pack, "1-sums/exercise.json"), "utf8");
    writeFiles(faulty, exercise("1-sums", { "exercise.json": manifest, ...files }));
    const { code, text } = await spillway(root, "workshop", "verify", faulty);
    expect([code, text]).toEqual([1, expect.stringContaining(fault)]);
  });
});
