/**
 * The build's second step. Node takes about a millisecond to load each module, and a run loads the engine's hundreds
 * of small files three times: in the command, the driver and every thread. So each entry point that `tsc` wrote is
 * replaced by a bundle of itself. The other files stay, for the types and the tests.
 */
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { relative, sep } from "node:path";
import { build, type Plugin } from "esbuild";

/** Entry points that can meet in one thread are built together, so that they share one copy of what they import. */
const PROGRAMS = {
  thread: ["engine/src/executor/thread.js"],
  executor: ["engine/src/executor/process-main.js"],
  driver: ["engine/src/index.js", "engine/src/api/functions.js"],
  command: ["lab/src/cli/main.js"],
};

/** A module that finds its neighbours through its own address must go on seeing the address that it had. */
const keepModuleUrls: Plugin = {
  name: "keep-module-urls",
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, async ({ path }) => {
      const place = JSON.stringify(relative(".", path).replaceAll(sep, "/"));
      const url = `new URL(${place}, import.meta.resolve("spillway/package.json")).href`;
      return { contents: (await readFile(path, "utf8")).replaceAll("import.meta.url", url) };
    });
  },
};

const bundles = await Promise.all(
  Object.entries(PROGRAMS).map(([name, entries]) =>
    build({
      entryPoints: entries.map((entry) => `dist/packages/${entry}`),
      outbase: "dist",
      outdir: "dist",
      chunkNames: `chunks/${name}-[hash]`,
      bundle: true,
      splitting: true,
      format: "esm",
      platform: "node",
      packages: "external",
      external: ["spillway"],
      plugins: [keepModuleUrls],
      allowOverwrite: true,
      write: false,
    }),
  ),
);

await rm("dist/chunks", { recursive: true, force: true });
await mkdir("dist/chunks");
await Promise.all(
  bundles.flatMap(({ outputFiles }) => outputFiles.map(({ path, contents }) => writeFile(path, contents))),
);
