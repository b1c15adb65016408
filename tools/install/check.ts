/**
 * Installs Spillway in empty folders, from a tarball and from a git URL, on each given version of Node, and uses it.
 * The tarball is of the working tree, and the URL is of the last commit. It needs the npm registry, and Linux or macOS.
 *
 *     npm run test:install [-- 20 24]
 */
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Project } from "./project.js";
import { USES } from "./uses.js";

const checkout = new Project(fileURLToPath(new URL("../../../", import.meta.url)));
const versions = process.argv.length > 2 ? process.argv.slice(2) : ["20", "24"];

function pack(folder: string): string {
  checkout.run(["npm", "pack", "--pack-destination", folder]);
  return join(folder, readdirSync(folder)[0]);
}

function gitUrl(): string {
  const git = (...args: string[]): string => checkout.run(["git", "rev-parse", ...args]).trim();
  return `git+${pathToFileURL(git("--path-format=absolute", "--git-common-dir"))}#${git("HEAD")}`;
}

/** Returns the folder that holds its `node`. */
function installNode(folder: string, version: string): string {
  Project.empty(folder).run(["npm", "install", `node@${version}`]);
  return join(folder, "node_modules/node/bin");
}

const scratch = mkdtempSync(join(tmpdir(), "spillway-install-"));
try {
  const sources = { tarball: pack(scratch), git: gitUrl() };
  for (const version of versions) {
    const nodeFolder = installNode(join(scratch, `node-${version}`), version);
    for (const [source, address] of Object.entries(sources)) {
      const project = Project.empty(join(scratch, `${source} on ${version}`), nodeFolder);
      const node = project.run(["node", "--version"]).trim();
      assert.ok(node.startsWith(`v${version}`), `Node ${version} was wanted, and ${node} ran.`);
      project.run(["npm", "install", address, "typescript", `@types/node@${Number.parseInt(version, 10)}`]);
      for (const [name, use] of Object.entries(USES)) {
        await use(project);
        console.log(`ok  Node ${node}, ${source}: ${name}`);
      }
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
