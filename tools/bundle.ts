/**
 * The build's second step. Node takes about a millisecond to load each module, and a run loads the engine's hundreds
 * of small files three times: in the command, the driver and every thread. V8 also does not fold a constant that comes
 * from another module. So each entry point that `tsc` wrote is replaced by a bundle of itself. The other files stay,
 * for the types and the tests.
 */
import { mkdir, rm, writeFile } from "node:fs/promises";
import { isAbsolute, relative, sep } from "node:path";
import { type Plugin, rolldown } from "rolldown";
import { unrollLoops } from "./unroll-loops.js";

/** Entry points that can meet in one thread are built together, so that they share one copy of what they import. */
const PROGRAMS = [
  { name: "thread", root: "dist/packages/engine/src", entries: ["executor/thread"] },
  { name: "executor", root: "dist/packages/engine/src", entries: ["executor/process-main"] },
  { name: "driver", root: "dist/packages/engine/src", entries: ["index", "api/functions", "server/index"] },
  { name: "command", root: "dist/packages/lab/src", entries: ["cli/main"] },
];

/** A module that finds its neighbours through its own address must go on seeing the address that it had. */
const keepModuleUrls: Plugin = {
  name: "keep-module-urls",
  transform(code, path) {
    const place = JSON.stringify(relative(".", path).replaceAll(sep, "/"));
    return code.replaceAll("import.meta.url", `new URL(${place}, import.meta.resolve("spillway/package.json")).href`);
  },
};

/**
 * A declared function or class could be assigned to, so V8 checks at every call that it is still the same one. As
 * constants they need no check, which saves tasks a twentieth of their time. The functions go first, as if hoisted.
 */
const constantBindings: Plugin = {
  name: "constant-bindings",
  renderChunk(code) {
    const [functions, rest]: string[][] = [[], []];
    for (const node of this.parse(code).body) {
      const source = code.slice(node.start, node.end);
      if (node.type === "FunctionDeclaration") functions.push(`const ${node.id?.name} = ${source};`);
      else rest.push(source.replace(/^var (?=[\w$]+ = class\b)/, "const "));
    }
    return [...functions, ...rest].join("\n");
  },
};

// All are read before any is written, because one program's entry point may be another's ordinary module.
const bundles = await Promise.all(
  PROGRAMS.map(async ({ name, root, entries }) => {
    const bundle = await rolldown({
      input: Object.fromEntries(entries.map((entry) => [entry, `${root}/${entry}.js`])),
      platform: "node",
      external: (specifier) => !specifier.startsWith(".") && !specifier.startsWith("dist/") && !isAbsolute(specifier),
      plugins: name === "thread" ? [keepModuleUrls, constantBindings, unrollLoops] : [keepModuleUrls],
      optimization: { inlineConst: { mode: "all", pass: 3 } },
      logLevel: "warn",
    });
    const { output } = await bundle.generate({
      format: "esm",
      comments: false,
      chunkFileNames: `chunks/${name}-[hash].js`,
    });
    return output.flatMap((file) =>
      file.type === "chunk" ? [{ path: `${root}/${file.fileName}`, code: file.code }] : [],
    );
  }),
);

for (const root of new Set(PROGRAMS.map(({ root }) => root))) {
  await rm(`${root}/chunks`, { recursive: true, force: true });
  await mkdir(`${root}/chunks`);
}
await Promise.all(bundles.flat().map(({ path, code }) => writeFile(path, code)));
