import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const built = (path: string) => fileURLToPath(new URL(`./dist/packages/${path}/src`, import.meta.url));

/** The parts with commands of their own. They need Java, or Python, or minutes for every exercise and example. */
const APART: Record<string, string> = {
  spark: "test/spark/*.test.ts",
  python: "test/python/*.test.ts",
  course: "test/{workshop,examples}/*.test.ts",
};

// Worker threads need compiled JavaScript, so the tests run the build, unchanged, through Node's own loader.
export default defineConfig(({ mode }) => ({
  resolve: { alias: { "#engine": built("engine"), "#lab": built("lab") } },
  test: {
    ...(Object.hasOwn(APART, mode)
      ? { include: [APART[mode]] }
      : { include: ["test/**/*.test.ts"], exclude: Object.values(APART) }),
    // By default one core is spared, so two cores would run one file at a time.
    ...(mode === "spark"
      ? { globalSetup: "test/spark/server.ts", maxConcurrency: 3, fileParallelism: false }
      : { maxWorkers: "100%" }),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
  },
}));
