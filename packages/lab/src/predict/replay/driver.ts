/** What a stage's results do to the driver, by the engine's own limits. */
import { KiB } from "../../../../engine/src/core/common/units.js";
import type { Settings } from "../../../../engine/src/core/config/settings.js";
import { broadcastOutOfMemory } from "../../../../engine/src/memory/driver-failures.js";
import { BroadcastBudget, fitsHeap, ResultCount } from "../../../../engine/src/memory/driver-heap.js";
import { taskCount, totalRows } from "../groups.js";
import type { Target } from "../target.js";
import type { BroadcastSink, Outlook, StageLoad, TaskGroup } from "../workload.js";

/** A task's result has its metrics beside its rows, and they take up to about this much. */
const TASK_REPORT = 8 * KiB;

/** What the tasks would send. It throws if that passes `spark.driver.maxResultSize`. */
export function resultsOf(
  stage: StageLoad,
  tasks: readonly TaskGroup[],
  settings: Settings,
  outlook: Outlook,
): ResultCount {
  const top = stage.operators.length - 1;
  const { row, total, ...operator } = stage.operators[top];
  const returnsRows = stage.sink.kind !== "other";
  const all = returnsRows ? totalRows(tasks, top) : 0;
  const loggedTasks = taskCount(stage.tasks);
  const isMeasured = returnsRows && total > 0 && stage.resultBytes > 4 * TASK_REPORT * loggedTasks;
  const perRow = isMeasured ? stage.resultBytes / total : row.packed[outlook];
  const reports = isMeasured ? 0 : Math.max(0, stage.resultBytes - (returnsRows ? perRow * total : 0)) / loggedTasks;
  const kept = operator.kind === "limit" && !operator.keepsBest ? Math.min(all, 2 * operator.limit) : all;
  const results = new ResultCount(settings);
  results.count(kept, kept * perRow + reports * taskCount(tasks), kept * row.bytes[outlook], taskCount(tasks));
  return results;
}

/** Returns the size of the table. A log does not say how close together its keys lie, so they are taken to be dense. */
function build({ keyBytes }: BroadcastSink, results: ResultCount, { layout }: Target, settings: Settings): number {
  const heap = settings["spark.driver.memory"];
  if (!fitsHeap(results.received, heap)) throw broadcastOutOfMemory(settings, results.received);
  const budget = new BroadcastBudget(results, keyBytes === 0, layout.pageSize, settings);
  const rows = Math.round(results.rows);
  if (keyBytes === undefined) budget.list();
  else {
    const relation = budget.relation();
    relation.admitAlike(rows, Math.round(results.dataSize / Math.max(1, rows) + keyBytes), true);
    relation.finish(rows);
  }
  return budget.finish();
}

/** The size of a broadcast table: the log's own, and what the same rules add for other rows and other pages. */
export function broadcast(
  stage: StageLoad,
  sink: BroadcastSink,
  results: ResultCount,
  [logged, target]: readonly Target[],
  outlook: Outlook,
): number {
  const size = build(sink, results, target, target.settingsFor(stage.settings));
  if (!sink.loggedBytes) return size;
  const unlimited = { "spark.driver.memory": Number.POSITIVE_INFINITY, "spark.driver.maxResultSize": 0 };
  const was = { ...logged.settingsFor(stage.settings), ...unlimited, "spark.sql.maxBroadcastTableSize": Infinity };
  const modelled = build(sink, resultsOf(stage, stage.tasks, was, outlook), logged, was);
  return Math.max(size / 2, sink.loggedBytes + size - modelled);
}
