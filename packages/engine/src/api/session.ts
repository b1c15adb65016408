import type { Table } from "apache-arrow";
import { sparkError } from "../core/common/errors.js";
import { warnOnce } from "../core/common/log.js";
import { Configuration, type SettingValue, SUBMITTED_SETTINGS } from "../core/config/configuration.js";
import { isFixedOnCluster, parseConnection, REMOTE } from "../core/config/remote.js";
import { toWhole } from "../expressions/values/local-values.js";
import { localRows, range } from "../planning/analyzer/sources.js";
import { startLocalBackend } from "./backend.js";
import { Catalog } from "./catalog.js";
import { DataFrame } from "./dataframe.js";
import { UDFRegistration } from "./functions/udf.js";
import { localRelation, type Schema } from "./local-data.js";
import type { SparkContext } from "./rdd/spark-context.js";
import { DataFrameReader } from "./reader.js";
import { SessionState } from "./session-state.js";
import type { SqlOptions } from "./statements/commands.js";
import { runStatement } from "./statements/commands.js";

type SettingValues = Readonly<Record<string, SettingValue>>;

/** The sessions that have not been stopped, oldest first. */
const sessions = new Set<SparkSession>();
/** Two calls of `getOrCreate` that overlap must get one session. */
let starting: Promise<SparkSession> | undefined;

/** Collects settings for a session. Those given here outrank the command line's, which outrank `defaults`. */
export class SparkSessionBuilder {
  private fallbacks: SettingValues = {};
  private chosen: SettingValues = {};

  /** `local[N]`, `local[*]` or `local-cluster[executors,cores,MiB]`. */
  master(master: string): this {
    return this.config("spark.master", master);
  }

  /** Runs on Apache Spark, through the Spark Connect server at `sc://host:15002`. It outranks `master`. */
  remote(connection: string): this {
    return this.config(REMOTE, connection);
  }

  /** The application's name in the event log. */
  appName(name: string): this {
    return this.config("spark.app.name", name);
  }

  /** Sets one setting, or an object of them. */
  config(key: string, value: SettingValue): this;
  config(settings: SettingValues): this;
  config(key: string | SettingValues, value?: SettingValue): this {
    this.chosen = { ...this.chosen, ...(typeof key === "string" ? { [key]: value as SettingValue } : key) };
    return this;
  }

  /** Settings that the command line may override. */
  defaults(settings: SettingValues): this {
    this.fallbacks = { ...this.fallbacks, ...settings };
    return this;
  }

  /** The running session, with those of these settings that can still change; otherwise a new one. */
  async getOrCreate(): Promise<SparkSession> {
    const running = SparkSession.getActiveSession() ?? (starting && (await starting));
    if (!running) {
      starting = this.create().finally(() => {
        starting = undefined;
      });
      return starting;
    }
    for (const [key, value] of Object.entries(this.chosen)) {
      if (running.conf.isModifiable(key)) running.conf.set(key, value);
      else if (key === REMOTE) requireSameServer(running, String(value));
      else if (running.conf.get(key) !== String(value)) warnOnce(`Using an existing session, so ${key} has no effect.`);
    }
    return running;
  }

  /** A new session with executors of its own, even if one is running. */
  async create(): Promise<SparkSession> {
    const submitted: SettingValues = JSON.parse(process.env[SUBMITTED_SETTINGS] ?? "{}");
    const given = { ...submitted, ...this.chosen };
    const start = REMOTE in given || REMOTE in this.fallbacks ? startRemote : startLocal;
    const session = new SparkSession(await start(this.fallbacks, given));
    sessions.add(session);
    return session;
  }
}

async function startLocal(fallbacks: SettingValues, given: SettingValues): Promise<SessionState> {
  const conf = new Configuration({ ...fallbacks, ...given });
  return new SessionState(conf, await startLocalBackend(conf));
}

/** A program's defaults give way to the cluster's own settings, as they do to flags. */
async function startRemote(fallbacks: SettingValues, given: SettingValues): Promise<SessionState> {
  const fixed = Object.keys(fallbacks).filter(isFixedOnCluster);
  if (fixed.length > 0) warnOnce(`The cluster keeps its own ${fixed.join(", ")}.`);
  const kept = Object.entries(fallbacks).filter(([key]) => !fixed.includes(key));
  const { RemoteBackend } = await import("../connect/backend.js");
  const backend = await RemoteBackend.start({ ...Object.fromEntries(kept), ...given });
  return new SessionState(backend.conf, backend);
}

/** To go on would read and write another machine's files than the program means to. */
function requireSameServer(running: SparkSession, connection: string): void {
  const wanted = `sc://${parseConnection(connection).address}`;
  if (running.conf.get(REMOTE) === wanted) return;
  const reason = `A session is already running, and not on ${wanted}.`;
  throw sparkError(
    "SparkException",
    "SESSION_ALREADY_EXIST",
    reason,
    "Stop it first, or call create() for a second one.",
  );
}

/** An application: its executors, settings and views. */
export class SparkSession {
  /** The settings. Those under `spark.sql.` can change at any time. */
  readonly conf: Configuration;
  /** The tables and temporary views. */
  readonly catalog: Catalog;
  private stopping: Promise<void> | undefined;

  /** Use `SparkSession.builder()`. */
  constructor(private readonly state: SessionState) {
    this.conf = state.conf;
    this.catalog = new Catalog(state);
  }

  /** `await SparkSession.builder().master("local[2]").getOrCreate()` */
  static builder(): SparkSessionBuilder {
    return new SparkSessionBuilder();
  }

  /** The newest session that has not been stopped. */
  static getActiveSession(): SparkSession | undefined {
    return [...sessions].at(-1);
  }

  /** The application's id in the event log. */
  get applicationId(): string {
    return this.state.backend.applicationId;
  }

  /** The number of partitions of `range` and of local data. */
  get defaultParallelism(): number {
    return this.state.backend.defaultParallelism;
  }

  /** The event log's file, if `spark.eventLog.enabled` is set. It is complete after `stop`. */
  get eventLogPath(): string | undefined {
    return this.state.backend.eventLogPath;
  }

  /** Makes RDDs, broadcast variables and accumulators. */
  get sparkContext(): SparkContext {
    return this.state.sparkContext;
  }

  /** Registers your own functions for SQL. */
  get udf(): UDFRegistration {
    this.state.backend.checkUserFunction?.();
    return new UDFRegistration(this.state.udfs);
  }

  /** Reads files. */
  get read(): DataFrameReader {
    return new DataFrameReader(this.state);
  }

  /** A long column `id`, from `start` up to but not including `end`. */
  range(end: number | bigint): DataFrame;
  range(start: number | bigint, end: number | bigint, step?: number | bigint, partitions?: number): DataFrame;
  range(...args: (number | bigint | undefined)[]): DataFrame {
    const given = args.slice(0, args.findLastIndex((value) => value !== undefined) + 1);
    const bounds = given.map((value, at) => toWhole(at === 2 ? (value ?? 1) : value, "An argument of range"));
    return new DataFrame(this.state, range(bounds));
  }

  /**
   * A DataFrame of objects, arrays or plain values. `schema` gives the columns' names, or their names and types; types
   * that it does not give are inferred. For an Arrow table the result is a promise, since Arrow loads on first use.
   */
  createDataFrame(table: Table): Promise<DataFrame>;
  createDataFrame(rows: Iterable<unknown>, schema?: Schema | readonly string[]): DataFrame;
  createDataFrame(data: Iterable<unknown>, schema?: Schema | readonly string[]): DataFrame | Promise<DataFrame> {
    // Testing for the class would load Arrow in every program.
    if ("batches" in Object(data) && "schema" in data) return this.fromArrow(data as Table);
    return new DataFrame(this.state, localRelation(data, schema, this.state.timeZone));
  }

  /** Runs one SQL statement. A command takes effect now; a query waits for an action. */
  sql(statement: string, options?: SqlOptions): Promise<DataFrame> {
    return runStatement(this.state, statement, options);
  }

  /** A table or a temporary view, as a DataFrame. */
  table(name: string): DataFrame {
    return this.read.table(name);
  }

  /** Labels the jobs that follow, in the event log and the UI. */
  setJobDescription(description: string | null | undefined): void {
    this.state.jobDescription = description ?? undefined;
  }

  /** Stops the executors, deletes the temporary files and closes the event log; or releases a remote session. */
  stop(): Promise<void> {
    sessions.delete(this);
    this.state.stopped = true;
    this.stopping ??= this.state.backend.stop();
    return this.stopping;
  }

  private async fromArrow(table: Table): Promise<DataFrame> {
    const { fields, rows } = (await import("../formats/arrow/tables.js")).fromArrowTable(table);
    return new DataFrame(this.state, localRows(fields, rows));
  }
}
