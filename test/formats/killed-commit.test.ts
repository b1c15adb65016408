import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SparkSession } from "spillway";
import { afterAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "spillway-test-"));
const spark = await SparkSession.builder().master("local[1]").getOrCreate();

afterAll(async () => {
  await spark.stop();
  rmSync(folder, { recursive: true });
});

/** Writes three files, and is killed right after its first rename that touches the target. */
const DOOMED_WRITER = `
  import fs from "node:fs";
  import { syncBuiltinESMExports } from "node:module";
  import { SparkSession } from "spillway";
  const [path, mode] = process.argv.slice(1);
  const { renameSync } = fs;
  fs.renameSync = (from, to) => {
    renameSync(from, to);
    if (from.startsWith(path) || to.startsWith(path)) process.kill(process.pid, "SIGKILL");
  };
  syncBuiltinESMExports();
  const spark = await SparkSession.builder().master("local[1]").config("spark.local.dir", path + "-scratch").getOrCreate();
  await spark.range(100, 103, 1, 3).write.mode(mode).json(path);
`;

test.each(["overwrite", "append"])("an %s that is killed in mid-commit leaves the old data", async (mode) => {
  const path = join(realpathSync(folder), mode);
  await spark.range(2).write.json(path);
  const writer = spawnSync(process.execPath, ["--input-type=module", "-e", DOOMED_WRITER, path, mode], {
    encoding: "utf8",
  });
  expect(writer.signal, writer.stderr).toBe("SIGKILL");

  expect(await (await spark.read.json(path)).orderBy("id").collectArrays()).toEqual([[0n], [1n]]);
  expect(readdirSync(folder).filter((name) => name.startsWith("."))).toEqual([]);
});
