import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const built = (path: string) => fileURLToPath(new URL(`./dist/packages/${path}/src`, import.meta.url));

// Worker threads need compiled JavaScript, so the tests run the build, unchanged, through Node's own loader.
export default defineConfig(({ mode }) => ({
  resolve: { alias: { "#engine": built("engine"), "#lab": built("lab") } },
  test: {
    // `npm run test:spark` is the only part that needs Java.
    ...(mode === "spark"
      ? {
          include: ["test/spark/*.test.ts"],
          globalSetup: "test/spark/server.ts",
          maxConcurrency: 3,
          fileParallelism: false,
        }
      : // By default one core is spared, so two cores would run one file at a time.
        { include: ["test/**/*.test.ts"], exclude: ["test/spark/**"], maxWorkers: "100%" }),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
  },
}));
