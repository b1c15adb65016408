import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const CLI = join(ROOT, "dist/packages/lab/src/cli/main.js");

/** A folder outside the checkout, which goes when the file's tests end. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "spillway-test-")));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** `text` is both streams with their line breaks undone, since messages are wrapped. */
export function spillway(cwd: string, ...args: string[]) {
  return new Promise<{ code: number; stdout: string; text: string }>((resolve) => {
    execFile(process.execPath, [CLI, ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? 1) : 0, stdout, text: `${stdout}${stderr}`.replace(/\s+/g, " ") }),
    );
  });
}
