import { type Command, Option } from "commander";

/** spark-submit's flags, as commander hands them over. */
export interface SubmitFlags {
  readonly master?: string;
  readonly remote?: string;
  readonly conf?: readonly string[];
  readonly driverMemory?: string;
  readonly executorMemory?: string;
  readonly executorCores?: string;
  readonly totalExecutorCores?: string;
  readonly numExecutors?: string;
  readonly propertiesFile?: string;
  readonly name?: string;
  readonly deployMode?: string;
  readonly ui?: boolean;
}

/** Flags that only concern a JVM or a cluster manager. They are accepted so that a pasted Spark command runs. */
export const IGNORED_FLAGS = ["class", "jars", "packages", "queue", "driver-cores", "driver-java-options"].map((name) =>
  new Option(`--${name} <value>`).hideHelp(),
);

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** The flags that choose settings. */
export function withSettingFlags(command: Command): Command {
  for (const option of IGNORED_FLAGS) command.addOption(option);
  return command
    .optionsGroup("Spark's flags:")
    .option("--master <master>", "local[N], local[*] or local-cluster[executors,cores,MiB]")
    .option("-c, --conf <key=value>", "a setting; repeat it for more", repeated)
    .option("--driver-memory <size>", "the driver's heap, which under local[N] is also the executor's")
    .option("--executor-memory <size>", "each executor's heap")
    .option("--executor-cores <count>", "each executor's cores")
    .option("--total-executor-cores <count>", "the cores of all executors together")
    .option("--num-executors <count>", "the number of executors")
    .option("--properties-file <file>", "settings, as in spark-defaults.conf")
    .option("--name <name>", "the application's name")
    .addOption(new Option("--deploy-mode <mode>").hideHelp())
    .optionsGroup("Options:");
}

export function withRemoteFlag(command: Command): Command {
  return command.option("--remote <sc://host:port>", "run on Apache Spark, through this Spark Connect server");
}

/** The flags of every command that runs a job. */
export function withSubmitFlags(command: Command): Command {
  return withRemoteFlag(withSettingFlags(command)).option("--ui", "keep the UI open after the run");
}
