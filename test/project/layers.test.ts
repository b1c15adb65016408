import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** The engine's folders. Each may import only those before it. */
const LAYERS = `common data plan config events functions values codegen formats memory storage cache task sort shuffle
  operators objects user rdd executor scheduler analyzer optimizer planner explain adaptive execution connect lineage sql
  api index.ts skew`.split(/\s+/);

const layerOf = (path) => LAYERS.indexOf(path.split(sep)[0].replace("index.js", "index.ts"));

test("the engine's imports point one way, and never out of the engine", () => {
  const root = "packages/engine/src";
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".ts"));
  const wrong = files.flatMap((file) =>
    [...readFileSync(join(root, file), "utf8").matchAll(/(?:from |import |import\()"(\.[^"]*)"/g)]
      .map(([, specifier]) => join(dirname(file), specifier))
      .filter((target) => layerOf(target) < 0 || layerOf(target) > layerOf(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(files.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

// The bundler does not follow such a call, so it would load a second copy of all that the module imports.
test("no module loads one of ours through require", () => {
  const files = readdirSync("packages", { recursive: true }).filter((file) => file.endsWith(".ts"));
  const requiring = files.filter((file) =>
    /import\.meta\.url\)\(\s*"\./.test(readFileSync(join("packages", file), "utf8")),
  );
  expect(requiring).toEqual([]);
});
