import type { AdaptiveDecisionEvent } from "../../../engine/src/core/events/adaptive-events.js";
import type { MemoryLayoutEvent } from "../../../engine/src/core/events/memory-events.js";
import {
  type Json,
  notePeaks,
  number,
  operationsOf,
  optionalNumber,
  planOf,
  settingsOf,
  taskOf,
  text,
} from "./fields.js";
import { addFigures, addMetric, noFigures } from "./figures.js";
import { MemoryTracker } from "./memory-tracker.js";
import { Registry } from "./registry.js";
import type { Incident, Job, Query, Run, Stage, Task } from "./run.js";

const LONGEST_PLAN_TEXT = 100_000;
const KEPT_FOR_EACH_TASK = new Set([
  "number of output rows",
  "records read",
  "shuffle records written",
  "peak memory",
  "spill size",
  "data size",
]);

function emptyRun(): Run {
  return {
    id: "",
    name: "",
    engine: "Spark",
    version: "",
    start: 0,
    latest: 0,
    ended: false,
    settings: {},
    jobs: [],
    stages: [],
    queries: [],
    datasets: [],
    executors: [],
    hasBlockUpdates: false,
    peakCacheBytes: 0,
    peakCacheDiskBytes: 0,
    events: 0,
    unreadable: 0,
  };
}

/** Folds events into a `Run`, one at a time. It keeps a few numbers of each task, and never the event. */
export class RunBuilder {
  readonly run = emptyRun();
  private readonly memory = new MemoryTracker(this.run);
  private readonly jobs = new Registry<number, Job>(this.run.jobs);
  private readonly stages = new Registry<string, Stage>(this.run.stages);
  private readonly queries = new Registry<number, Query>(this.run.queries);
  private readonly runningTasks = new Map<number, Task>();
  private readonly runningStages = new Set<Stage>();

  constructor(private readonly keep?: (event: Json) => boolean) {}

  /** Takes one line of a log. Returns false if it is not a well-formed event. */
  accept(line: string): boolean {
    try {
      const event: Json = JSON.parse(line);
      const kind: string = event.Event;
      if (this.keep?.(event) ?? true) {
        this.see(event.Timestamp ?? event.time);
        if (kind.startsWith("spillway.")) this.acceptOurs(event);
        else this.acceptSparks(kind.replace(/^.*SparkListener/, ""), event);
      }
      this.run.events++;
      return true;
    } catch {
      return false;
    }
  }

  private see(time: unknown): number {
    const seen = number(time);
    this.run.latest = Math.max(this.run.latest, seen);
    this.run.start ||= seen;
    return seen || this.run.latest;
  }

  private acceptOurs(event: Json): void {
    this.run.engine = "Spillway";
    if (event.Event === "spillway.AdaptiveDecision") {
      this.queries
        .get(event.executionId)
        ?.decisions.push({ ...event, node: text(event.node), sentence: text(event.sentence) } as AdaptiveDecisionEvent);
    } else if (event.Event === "spillway.CommonestKey") {
      const stage = [...this.runningStages].find(({ id }) => id === event.stageId);
      const hits = new Map(stage?.commonKeys);
      const key = text(event.key, 100);
      hits.set(key, (hits.get(key) ?? 0) + number(event.hits));
      if (stage) stage.commonKeys = [...hits].sort((a, b) => b[1] - a[1]).slice(0, 20);
    } else if (event.Event === "spillway.MemoryLayout") {
      this.memory.executor(event.executorId).layout = event as MemoryLayoutEvent;
    } else if (event.Event === "spillway.MemorySample") {
      const { time, execution = {}, storage = {}, untracked, python } = event;
      this.memory.addSample(event.executorId, {
        time,
        execution,
        storage,
        untracked: number(untracked),
        ...(python && { python: number(python) }),
      });
    } else if (/\.(ShortGrant|Wait|Spill|Eviction|BlockDidNotFit|MemoryFailure)$/.test(event.Event)) {
      this.memory.addIncident({ ...event, ...(event.message && { message: text(event.message) }) } as Incident);
      if (event.Event === "spillway.Spill") this.noteSpill(event);
    }
  }

  /** A task's own figures come only with its end, which a stopped run never logs. */
  private noteSpill({ taskId, stageId, executorId, memoryBytes, diskBytes }: Json): void {
    const task = this.runningTasks.get(taskId);
    const stage = [...this.runningStages].find(({ id }) => id === stageId);
    if (!task || !stage) return;
    for (const figures of [task, stage.totals, this.memory.executor(executorId).totals]) {
      figures.memorySpill += number(memoryBytes);
      figures.diskSpill += number(diskBytes);
    }
  }

  private acceptSparks(kind: string, event: Json): unknown {
    const { run, memory } = this;
    switch (kind) {
      case "TaskStart":
      case "TaskEnd":
        return this.noteTask(event);
      case "BlockUpdated":
        return memory.updateBlock(event["Block Updated Info"], this.runningStages.size > 0);
      case "StageSubmitted":
      case "StageCompleted":
        return this.noteStage(event["Stage Info"], kind === "StageCompleted");
      case "JobStart":
        return this.startJob(event);
      case "JobEnd":
        return this.endJob(event);
      case "SQLExecutionStart":
        return this.startQuery(event);
      case "SQLAdaptiveExecutionUpdate":
        return Object.assign(this.queries.get(event.executionId) ?? {}, planFields(event), { adaptive: true });
      case "DriverAccumUpdates":
        return this.noteDriverMetrics(event);
      case "SQLExecutionEnd":
        return Object.assign(this.queries.get(event.executionId) ?? {}, ending(event.time, event.errorMessage));
      case "StageExecutorMetrics":
        return notePeaks(memory.executor(event["Executor ID"]), event["Executor Metrics"]);
      case "UnpersistRDD":
        return memory.unpersist(number(event["RDD ID"]));
      case "ExecutorAdded": {
        const { Host, "Total Cores": cores } = event["Executor Info"];
        return Object.assign(memory.executor(event["Executor ID"]), { host: text(Host), cores: number(cores) });
      }
      case "ExecutorRemoved":
        return memory.loseExecutor(event["Executor ID"], text(event["Removed Reason"]));
      case "BlockManagerAdded": {
        const { Host, "Executor ID": id } = event["Block Manager ID"];
        return Object.assign(memory.executor(id), { host: text(Host), maxMemory: number(event["Maximum Memory"]) });
      }
      case "LogStart":
        return Object.assign(run, { version: text(event["Spark Version"]) });
      case "EnvironmentUpdate":
        return Object.assign(run, { settings: settingsOf(event["Spark Properties"]) });
      case "ApplicationStart":
        return Object.assign(run, {
          id: text(event["App ID"]),
          name: text(event["App Name"]),
          start: number(event.Timestamp),
        });
      case "ApplicationEnd":
        return Object.assign(run, { ended: true, exitCode: optionalNumber(event.ExitCode) });
      default:
        return undefined;
    }
  }

  private stage(id: number, attempt: number): Stage {
    const key = `${id}.${attempt}`;
    return this.stages.obtain(key, () => {
      const { jobId, queryId } = this.stages.get(`${id}.0`) ?? {};
      const counts = { taskCount: 0, succeeded: 0, failed: 0, totals: noFigures(), metrics: {}, taskMetrics: {} };
      return {
        key,
        id,
        attempt,
        jobId,
        queryId,
        name: "",
        status: "pending",
        parents: [],
        datasetIds: [],
        tasks: [],
        ...counts,
      };
    });
  }

  private describeStage(info: Json): Stage {
    return Object.assign(this.stage(number(info["Stage ID"]), number(info["Stage Attempt ID"])), {
      name: text(info["Stage Name"], 300),
      taskCount: number(info["Number of Tasks"]),
      parents: (info["Parent IDs"] ?? []).map(number),
    });
  }

  private noteStage(info: Json, completed: boolean): void {
    const stage = this.describeStage(info);
    stage.datasetIds = this.memory.noteDatasets(info["RDD Info"] ?? []);
    stage.operations = operationsOf(info["RDD Info"] ?? []);
    stage.start = this.see(info["Submission Time"]);
    stage.status = "running";
    this.runningStages.add(stage);
    if (!completed) return;
    Object.assign(stage, ending(this.see(info["Completion Time"]), info["Failure Reason"]));
    this.runningStages.delete(stage);
  }

  private noteTask(event: Json): void {
    const stage = this.stage(number(event["Stage ID"]), number(event["Stage Attempt ID"]));
    // Spark reports a finished task again when its output is lost. It did not run again.
    if (event["Task End Reason"]?.Reason === "Resubmitted") return;
    const task = taskOf(event);
    const started = this.runningTasks.get(task.id);
    // A task that was lost with its executor reports nothing, though its spills were logged.
    const { memorySpill = 0, diskSpill = 0 } = started ?? {};
    task.memorySpill = Math.max(task.memorySpill, memorySpill);
    task.diskSpill = Math.max(task.diskSpill, diskSpill);
    if (started) Object.assign(started, task);
    else stage.tasks.push(task);
    this.see(task.start + task.duration);
    if (task.status === "running") {
      this.runningTasks.set(task.id, started ?? task);
      return;
    }
    this.runningTasks.delete(task.id);
    for (const owner of [stage, this.memory.executor(task.executorId)]) {
      addFigures(owner.totals, {
        ...task,
        memorySpill: task.memorySpill - memorySpill,
        diskSpill: task.diskSpill - diskSpill,
      });
      if (task.status === "succeeded") owner.succeeded++;
      if (task.status === "failed") owner.failed++;
    }
    this.memory.noteTaskEnd(task, stage.id);
    notePeaks(this.memory.executor(task.executorId), event["Task Executor Metrics"]);
    const query = this.queries.get(stage.queryId);
    if (!query) return;
    for (const { ID, Name, Update, Metadata } of event["Task Info"].Accumulables ?? []) {
      // Not every version of Spark marks the metrics of operators.
      if (Metadata === undefined ? String(Name).startsWith("internal.") : Metadata !== "sql") continue;
      // A failed attempt still shows which operators the stage runs, but its rows will be counted by the retry.
      const update = task.status === "succeeded" ? Math.max(0, number(Update)) : 0;
      addMetric(stage.metrics, number(ID), update);
      addMetric(query.metrics, number(ID), update);
      if (task.status !== "succeeded" || !KEPT_FOR_EACH_TASK.has(Name)) continue;
      stage.taskMetrics[number(ID)] ??= [];
      stage.taskMetrics[number(ID)][task.partition] = update;
    }
  }

  private startJob(event: Json): void {
    const id = number(event["Job ID"]);
    const properties: Json = event.Properties ?? {};
    const queryId = optionalNumber(properties["spark.sql.execution.id"]);
    const stages = (event["Stage Infos"] as Json[]).map((info) => this.describeStage(info)).sort((a, b) => a.id - b.id);
    for (const stage of stages) if (stage.start === undefined) Object.assign(stage, { jobId: id, queryId });
    const description = text(
      properties["spark.job.description"] ?? this.queries.get(queryId)?.description ?? stages.at(-1)?.name,
    );
    const stageIds = stages.map((stage) => stage.id);
    const start = this.see(event["Submission Time"]);
    this.jobs.obtain(id, () => ({ id, description, status: "running", queryId, stageIds, start }));
  }

  private endJob(event: Json): void {
    const job = this.jobs.get(event["Job ID"]);
    if (!job) return;
    const { Result, Exception } = event["Job Result"];
    Object.assign(
      job,
      ending(this.see(event["Completion Time"]), Result !== "JobSucceeded" && (Exception?.Message ?? Result)),
    );
    for (const stage of job.stageIds.map((id) => this.stage(id, 0)))
      if (stage.status === "pending") stage.status = "skipped";
  }

  private startQuery(event: Json): void {
    const id = number(event.executionId);
    this.queries.obtain(id, () => ({
      id,
      rootId: optionalNumber(event.rootExecutionId) ?? id,
      description: text(event.description),
      status: "running",
      start: number(event.time),
      adaptive: event.sparkPlanInfo.nodeName === "AdaptiveSparkPlan",
      settings: settingsOf(event.modifiedConfigs),
      metrics: {},
      decisions: [],
      ...planFields(event),
    }));
  }

  private noteDriverMetrics(event: Json): void {
    const query = this.queries.get(event.executionId);
    if (!query) return;
    for (const [id, value] of event.accumUpdates)
      query.metrics[number(id)] = { total: number(value), max: number(value) };
  }
}

function planFields(event: Json): Pick<Query, "plan" | "planText"> {
  return { plan: planOf(event.sparkPlanInfo), planText: text(event.physicalPlanDescription, LONGEST_PLAN_TEXT) };
}

function ending(time: unknown, error: unknown): Pick<Job, "status" | "end" | "error"> {
  return { end: number(time), status: error ? "failed" : "succeeded", error: error ? text(error) : undefined };
}
