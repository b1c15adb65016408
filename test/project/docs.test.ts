import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { SETTINGS } from "#engine/core/config/settings.js";
import { KINDS } from "#lab/doctor/finding.js";
import { scratch, spillway, writeFiles } from "../workshop/support.js";

const read = (path: string) => readFileSync(path, "utf8");
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);

const PAGES = [
  "README.md",
  ...readdirSync("docs", { recursive: true }).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const MANUAL = PAGES.map(read).join("\n");
const FENCED = /^```([\w ]*)\n(.*?)^```$/gms;
const blocksOf = (page: string, kind: string) =>
  [...read(page).matchAll(FENCED)].flatMap(([, label, code]) => (label === kind ? code : []));

describe.each(PAGES)("%s", (page) => {
  const text = read(page);

  test("its links lead somewhere", () => {
    const anchorsOf = (path: string) =>
      found(read(path), /^#+ (.*)/gm).map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const broken = found(text.replace(FENCED, ""), /\]\((?!https:)([^)\s]+)\)/g).filter((link) => {
      const [file, anchor] = link.split("#");
      const path = file ? join(dirname(page), file) : page;
      return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  test("the files and scripts that it names exist", () => {
    const paths = found(
      text,
      /[`\s]((?:dist|packages|test|bench|examples|parity|tools)\/[a-z\d/.-]+\.(?:[jt]s|py|sql))\b/g,
    );
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
    const { scripts } = JSON.parse(read("package.json"));
    expect(found(text, /npm run ([\w:]+)/g).filter((name) => !scripts[name])).toEqual([]);
  });
});

test("the README links to every page", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("the settings that the pages name exist", () => {
  const sparkOnly = /^spark\.(ui|history|eventLog|connect)\.|^spark\.executor\.instances$/;
  const unknown = found(MANUAL, /(?<![\w.])(spark\.\w+(?:\.\w+)+)(?![\w.(])/g).filter(
    (key) => !Object.keys(SETTINGS).some((one) => one.startsWith(key)) && !sparkOnly.test(key),
  );
  expect(unknown.filter((key) => !/^spark\.(conf|catalog|read|udf|sparkContext)\./.test(key))).toEqual([]);
});

test("the doctor's page has a row for each kind of finding", () => {
  const [, table] = read("docs/guides/doctor.md").split(/^\| Kind .*$/m);
  expect(found(table.split("\n\n")[0], /^\| `([\w-]+)` \|/gm).sort()).toEqual([...KINDS].sort());
});

test.each([
  ["docs/reference/dataframes.md", ["dataframe", "actions", "column"]],
  ["docs/reference/objects.md", ["rdd/rdd", "rdd/rdd-actions"]],
])("%s names every public method", (page, files) => {
  const declared = files.map((file) => read(`dist/packages/engine/src/api/${file}.d.ts`)).join("");
  const methods = found(declared.replace(/@internal \*\/\s+\w+/g, ""), /^ {4}(?!constructor|valueOf)(\w+)[(<]/gm);
  const code = found(read(page).replace(FENCED, ""), /`(.*?)`/g).join(" ");
  expect(methods.length).toBeGreaterThan(30);
  expect(methods.filter((name) => !new RegExp(`\\b${name}\\b`).test(code))).toEqual([]);
});

describe("the command line", () => {
  /** Each command's flags, by the words that name it. */
  const commands = new Map<string, string[]>();
  async function explore(words: string[]) {
    const { stdout } = await spillway(".", ...words, "--help");
    const children = found(stdout.split("\nCommands:")[1] ?? "", /^ {2}(?!help)([a-z]+)/gm);
    if (children.length === 0) commands.set(words.join(" "), found(stdout, /^ {2}(?:-\w, )?(--[\w-]+)/gm));
    for (const child of children) await explore([...words, child]);
  }
  beforeAll(() => explore([]));

  test("every command and flag is in the pages", () => {
    const names = [...commands].flatMap(([command, flags]) => [`${command.split(" ").at(-1)}`, ...flags]);
    expect(commands.size).toBeGreaterThan(10);
    expect(names.filter((name) => !new RegExp(`[\` ]${name}(?![\\w-])`).test(MANUAL))).toEqual([]);
  });

  test("the pages use only commands and flags that exist", () => {
    const wrong = found(MANUAL.replaceAll("\\\n", ""), /npx spillway ([a-z][^`#\n]*)/g).filter((line) => {
      const flags = [...commands].find(([command]) => `${line} `.startsWith(`${command} `))?.[1];
      return !flags || found(line, / (--[\w-]+)/g).some((flag) => !flags.includes(flag));
    });
    expect(wrong).toEqual([]);
  });
});

describe("the pages' code runs", () => {
  const folder = scratch();
  /** What a fragment takes for granted. */
  const GIVEN = `import { SparkSession } from "spillway";
    const spark = await SparkSession.builder().getOrCreate();
    const trips = [{ flight_id: 1, airline: "kl", from: "AMS", to: "JFK", fare_usd: 480.5 }];
    const frame = spark.createDataFrame(trips);
    frame.createTempView("flights");
    Object.assign(globalThis, { spark, sc: spark.sparkContext, frame, flights: frame, rate: 1.2, rows: [["AMS", 0]] });
    Object.assign(globalThis, { trips: spark.sparkContext.parallelize(trips) });`;
  writeFiles(folder, {
    "given.ts": GIVEN,
    "geo.ts": "export const distance = (a: number, b: number) => Math.abs(a - b);",
    "job.ts": blocksOf("README.md", "ts")[0],
    "README.md": read("README.md"),
    "sales/2024.csv": "year,amount\n2024,9.5\n",
  });

  // A block that needs a Spark server, or that is a parity case, has tests of its own.
  const blocks = PAGES.flatMap((page) =>
    ["ts", "sql"].flatMap((kind) => blocksOf(page, kind).map((code, at) => ({ page, kind, at, code }))),
  ).filter(({ code }) => !/sc:\/\/|^-- about|compareStrategies/.test(code));

  test.each(blocks)("$page: $kind block $at", async ({ page, kind, code }) => {
    const isFragment = kind === "ts" && !/SparkSession|spillway\/lab/.test(code);
    writeFiles(folder, { [`block.${kind}`]: isFragment ? `await import("./given.ts");\n${code}` : code });
    const command = kind === "ts" ? ["submit", "block.ts"] : ["sql", "-f", "block.sql"];
    const { code: exitCode, stdout, text } = await spillway(folder, ...command);
    expect(exitCode, text).toBe(0);
    const withoutIds = (plan: string) => plan.replace(/(#|plan_id=)\d+/g, "$1");
    for (const output of blocksOf(page, "text output")) expect(withoutIds(stdout)).toContain(withoutIds(output));
  });
});
