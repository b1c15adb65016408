import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A folder in which commands run as a user's would: with one Node, and nothing of the checkout. */
export class Project {
  private readonly env: NodeJS.ProcessEnv;

  /** `nodeFolder` holds the `node` to use. */
  constructor(
    readonly folder: string,
    private readonly nodeFolder?: string,
  ) {
    // `npm run` puts the checkout's own tools on the path.
    const path = (process.env.PATH ?? "").split(delimiter).filter((entry) => !entry.includes("node_modules"));
    this.env = { ...process.env, PATH: [nodeFolder ?? [], path].flat().join(delimiter) };
  }

  static empty(folder: string, nodeFolder?: string): Project {
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
    return new Project(folder, nodeFolder);
  }

  inside(name: string): Project {
    return new Project(join(this.folder, name), this.nodeFolder);
  }

  /** Returns its stdout. */
  run([program, ...args]: readonly string[], exitCode = 0): string {
    const { folder: cwd, env } = this;
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
    if (status === exitCode) return stdout;
    throw error ?? new Error(`${program} ${args.join(" ")} exited with code ${status}:\n${stdout}${stderr}`);
  }

  spillway(args: readonly string[], exitCode = 0): string {
    return this.run(["npx", "--no", "spillway", ...args], exitCode);
  }

  /** Without `npx`, which would stand between the command and a signal. */
  startSpillway(args: readonly string[]): ChildProcessWithoutNullStreams {
    return spawn(join(this.folder, "node_modules/.bin/spillway"), args, { cwd: this.folder, env: this.env });
  }
}
