import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

const ROOT = "packages/engine/src";
/** The engine's folders. Each may import only those after it. */
const FOLDERS = "server api connect driver planning executor memory formats expressions core".split(" ");
/** Within a folder, each of these parts may import only those after it. "." is the files at the folder's top. */
const PARTS = {
  api: "skew .",
  driver: "catalog lineage execution scheduler",
  planning: "sql adaptive explain planner optimizer analyzer",
  executor: ". rdd user objects operators shuffle sort task",
  memory: "cache real storage .",
  expressions: "codegen values functions",
  core: "events config plan data common",
};

const imports = readdirSync(ROOT, { recursive: true })
  .filter((file) => file.endsWith(".ts") && file !== "index.ts")
  .flatMap((file) =>
    [...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import |import\()"(\.[^"]*)"/g)].map(
      ([, specifier]) => [file, join(dirname(file), specifier)].map((path) => path.split(sep)),
    ),
  );
const described = (pairs) => pairs.map((pair) => pair.map((path) => path.join("/")).join(" imports "));

test("the engine has no other folders, and their imports point one way", () => {
  expect(imports.length).toBeGreaterThan(1000);
  expect(readdirSync(ROOT).filter((name) => !FOLDERS.includes(name))).toEqual(["index.ts"]);
  // The salting helpers are written on the public API, as a user's would be.
  const floorOf = ([folder]) => FOLDERS.indexOf(folder === "index.js" ? "api" : folder);
  expect(described(imports.filter(([file, target]) => floorOf(target) < floorOf(file)))).toEqual([]);
});

test.each(Object.entries(PARTS))("the parts of %s import one way", (folder, parts) => {
  const floorOf = ([, part]) => parts.split(" ").indexOf(/\.[jt]s$/.test(part) ? "." : part);
  const within = imports.filter((pair) => pair.every((path) => path[0] === folder && floorOf(path) >= 0));
  expect(within.length).toBeGreaterThan(0);
  expect(described(within.filter(([file, target]) => floorOf(target) < floorOf(file)))).toEqual([]);
});

// The bundler does not follow such a call, so it would load a second copy of all that the module imports.
test("no module loads one of ours through require", () => {
  const files = readdirSync("packages", { recursive: true }).filter((file) => file.endsWith(".ts"));
  const requiring = files.filter((file) =>
    /import\.meta\.url\)\(\s*"\./.test(readFileSync(join("packages", file), "utf8")),
  );
  expect(requiring).toEqual([]);
});
