import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const built = (path: string) => fileURLToPath(new URL(`./dist/packages/${path}/src`, import.meta.url));

// Worker threads need compiled JavaScript, so the tests run the build, unchanged, through Node's own loader.
export default defineConfig({
  resolve: { alias: { "#engine": built("engine"), "#lab": built("lab") } },
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
