/** Starts this folder's Python and Scala programs on the Spark that SPARK_HOME names. */
import { type ChildProcessByStdio, execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";

export type SparkProcess = ChildProcessByStdio<Writable, Readable, null>;

function sourceOf(name: string): string {
  return fileURLToPath(new URL(`../../../bench/rdd/${name}`, import.meta.url));
}

function sparkHome(): string {
  if (!process.env.SPARK_HOME) throw new Error("Set SPARK_HOME to a Spark 4.1 installation.");
  return process.env.SPARK_HOME;
}

function flagsFor(settings: Readonly<Record<string, string>>): string[] {
  const all = { "spark.master": "local[2]", "spark.ui.enabled": "false", ...settings };
  return Object.entries(all).flatMap(([key, value]) => ["--conf", `${key}=${value}`]);
}

/** Compiles `NAME.scala` into `folder`, with the compiler that Spark ships, and submits it. */
export function scala(
  name: string,
  folder: string,
  settings: Readonly<Record<string, string>>,
  args: readonly string[],
): SparkProcess {
  const jar = join(folder, `${name}.jar`);
  const compiler = ["-cp", join(sparkHome(), "jars", "*"), "scala.tools.nsc.Main", "-usejavacp", "-nowarn"];
  execFileSync("java", [...compiler, "-d", jar, sourceOf(`${name}.scala`)], { stdio: "inherit" });
  const command = [...flagsFor(settings), "--class", name, jar, ...args];
  return spawn(join(sparkHome(), "bin", "spark-submit"), command, { cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
}

/** Under spark-submit a Python program gets no input, so Python itself is started, and starts the JVM. */
export function python(
  name: string,
  folder: string,
  settings: Readonly<Record<string, string>>,
  args: readonly string[],
): SparkProcess {
  const env = {
    ...process.env,
    SPARK_HOME: sparkHome(),
    PYSPARK_SUBMIT_ARGS: `${flagsFor(settings).join(" ")} pyspark-shell`,
  };
  return spawn("python3", [sourceOf(`${name}.py`), ...args], { cwd: folder, env, stdio: ["pipe", "pipe", "ignore"] });
}
