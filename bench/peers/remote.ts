/** An engine in a process of its own, where it has its own heap, and can be ended if it does not answer in time. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { inBench, type Peer } from "./installed.js";
import type { Answer, Load, Run, Setup } from "./workload.js";

export type EngineName = "Spillway" | Peer;
export type Request = { readonly load: Load } | { readonly run: Run };

export interface Reply {
  /** Measured in the engine's process, so the pipe adds nothing. */
  readonly ms: number;
  readonly answer: Answer;
  readonly error?: string;
}

/** A library's collected rows, and Arquero's tables, live on the JavaScript heap. Spillway sizes its own. */
const HEAP_FLAG = "--max-old-space-size=8192";

function launch(engine: EngineName, setup: Setup): ChildProcessWithoutNullStreams {
  const [cwd, argument] = [setup.scratch, JSON.stringify(setup)];
  if (engine !== "Spark") {
    const host = fileURLToPath(new URL("./engines/host.js", import.meta.url));
    return spawn(process.execPath, [...(engine === "Spillway" ? [] : [HEAP_FLAG]), host, engine, argument]);
  }
  const libraries = join(process.env.SPARK_HOME ?? "", "python", "lib");
  const archives = readdirSync(libraries).map((name) => join(libraries, name));
  const env = { ...process.env, PYTHONPATH: archives.join(delimiter) };
  return spawn(process.env.PYSPARK_PYTHON ?? "python3", [inBench("peers/engines/spark.py"), argument], { cwd, env });
}

export class Remote {
  /** The SQL behind each table that it holds. */
  readonly loaded = new Map<string, string>();
  isAlive = true;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string>;
  private readonly closed: Promise<unknown>;
  private complaints = "";

  constructor(
    engine: EngineName,
    setup: Setup,
    private readonly limitSeconds: number,
  ) {
    this.child = launch(engine, setup);
    this.lines = createInterface(this.child.stdout)[Symbol.asyncIterator]();
    this.closed = new Promise((resolve) => this.child.on("close", resolve));
    const complain = (text: unknown): void => {
      this.complaints = `${this.complaints}${text}`.slice(-4000);
    };
    this.child.stderr.on("data", complain);
    this.child.stdin.on("error", complain);
    this.child.on("error", complain);
  }

  async ask(request: Request): Promise<Reply> {
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    const reply: Reply = JSON.parse(await this.withinLimit(this.nextReply()));
    if (reply.error !== undefined) throw new Error(reply.error);
    return reply;
  }

  async stop(): Promise<void> {
    this.child.stdin.end();
    await this.withinLimit(this.closed);
  }

  private async nextReply(): Promise<string> {
    for (let line = await this.lines.next(); !line.done; line = await this.lines.next()) {
      if (line.value.startsWith("{")) return line.value;
    }
    this.isAlive = false;
    throw new Error(`its process ended: ${/^.*Error\b.*/m.exec(this.complaints)?.[0] ?? this.complaints.trim()}`);
  }

  /** Spark's JVM ends by itself when the Python process that started it is gone. */
  private withinLimit<Result>(waiting: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.isAlive = false;
        this.child.kill("SIGKILL");
        reject(new Error(`no answer in ${this.limitSeconds} s`));
      }, this.limitSeconds * 1000);
      waiting.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }
}
