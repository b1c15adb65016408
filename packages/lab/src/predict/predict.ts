/**
 * What a run would do with other settings or more input. The log's counts are given to the engine's own ledger and
 * budgets, with no data and no threads: `flow.ts` says what each task gets, and `replay/` what it then asks for.
 */
import type { SparkError } from "../../../engine/src/core/common/errors.js";
import { sum } from "../../../engine/src/core/common/units.js";
import type { MemoryLayout } from "../../../engine/src/memory/layout.js";
import { UsageError } from "../errors.js";
import { firstLine } from "../format.js";
import { largest, maxOf } from "../model/figures.js";
import { Flow } from "./flow.js";
import { sizeOf, taskCount } from "./groups.js";
import { planChange } from "./plan-changes.js";
import type { Held } from "./replay/executor.js";
import { Replay, type Replayed } from "./replay/stages.js";
import { type Changes, targetOf } from "./target.js";
import { isLeaf, OUTLOOKS, type Outlook, type StageLoad, type TaskGroup, type Workload } from "./workload.js";

/**
 * `unknown` means that the log cannot support a figure: the plan would change, a stage counted nothing, or the run
 * failed in a way that the replay does not.
 */
export type Outcome =
  | "ok"
  | "unknown"
  | "heap"
  | "unable-to-acquire"
  | "hash-build-memory"
  | "broadcast-memory"
  | "broadcast-too-large"
  | "max-result-size";

const FIGURES = ["spilledMemoryBytes", "spilledDiskBytes", "peakExecutionBytes", "evictedBytes"] as const;

/** Spills are sums over tasks, and the peak is the largest that one task reports. All are null if they are unknown. */
export type Forecast = { readonly outcome: Outcome } & Readonly<Record<(typeof FIGURES)[number], number | null>>;

/** The least and the most that the log allows. */
export type ForecastRange = { readonly outcomes: readonly Outcome[] } & Readonly<
  Record<(typeof FIGURES)[number], readonly [low: number, high: number] | null>
>;

/** One stage under one outlook. */
export interface StageForecast extends Forecast, Pick<StageLoad, "stageId" | "queryId" | "label" | "logged"> {
  readonly tasks: number;
  /** The failure, or why the outcome is unknown. */
  readonly reason?: string;
  /** The logged run failed in this stage or after it, and a replay with nothing changed does not fail so. */
  readonly isUnexplained?: boolean;
  readonly failsOn?: "driver" | "executor";
  /** One executor at its fullest. */
  readonly held?: Held;
  /** Cached data that is not in memory when the stage ends. */
  readonly uncachedBytes?: number;
  /** Present if most of the largest task seems to be one key, which no number of partitions divides. */
  readonly hotTask?: { readonly rows: number; readonly bytes: number };
}

/** What a run would do. */
export interface Prediction extends Forecast {
  readonly range: ForecastRange;
  readonly stages: readonly (StageForecast & { readonly range: ForecastRange })[];
  readonly assumptions: readonly string[];
  readonly executors: number;
  readonly layout: MemoryLayout;
}

const OUTCOMES: Readonly<Record<string, Outcome>> = {
  HEAP_EXHAUSTED: "heap",
  RESULT_TOO_LARGE: "max-result-size",
  _LEGACY_ERROR_TEMP_2106: "hash-build-memory",
  _LEGACY_ERROR_TEMP_2107: "hash-build-memory",
  _LEGACY_ERROR_TEMP_2248: "broadcast-too-large",
  _LEGACY_ERROR_TEMP_2249: "broadcast-too-large",
  _LEGACY_ERROR_TEMP_2250: "broadcast-memory",
};

/** The settings whose effect the replay follows. */
const FOLLOWED =
  /^spark\.(master|app\.|ui\.|eventLog\.|cores\.max|default\.par|task\.cpus|driver\.m|executor\.|memory\.|buffer\.|testing\.|storage\.unroll|shuffle\.(sort|spill|compress|file\.buffer)|sql\.(shuffle|adaptive|files\.m..Part|files\.open|sort|codegen|objectHash|autoBroadcast|maxBroadcast|execution\.sortBefore|\w+Exec\.buffer))/;

export function isFollowed(key: string): boolean {
  return FOLLOWED.test(key);
}

const UNKNOWN = { spilledMemoryBytes: null, spilledDiskBytes: null, peakExecutionBytes: null, evictedBytes: null };
const MOST_SCALE = 1e7;

function hotTaskOf({ operators }: StageLoad, tasks: readonly TaskGroup[], outlook: Outlook): StageForecast["hotTask"] {
  const task = largest(tasks, sizeOf);
  const leaves = (counts: readonly number[], weigh: boolean): number =>
    sum(operators.map((one, at) => (isLeaf(one) ? counts[at] * (weigh ? one.row.bytes[outlook] : 1) : 0)));
  if (!task) return undefined;
  const isSingle = operators.some((one) => one.kind === "shuffle" && one.shuffle.partitioning === "single");
  const hot = isSingle ? task.rows : task.hot;
  if (leaves(hot, false) <= leaves(task.rows, false) / 2) return undefined;
  return { rows: Math.round(leaves(hot, false)), bytes: Math.round(leaves(hot, true)) };
}

function endingOf(failure: SparkError | undefined): Pick<StageForecast, "outcome" | "reason" | "failsOn"> {
  if (!failure) return { outcome: "ok" };
  const { errorClass, reason, details } = failure.record;
  const failsOn = details?.outOfMemory === "driver" ? "driver" : "executor";
  return {
    outcome: OUTCOMES[errorClass] ?? "unable-to-acquire",
    reason: `${firstLine(reason)}. ${reason.split("\n")[1] ?? ""}`.replace("..", ".").trim(),
    failsOn,
  };
}

/** Every stage under one outlook, by its counts alone. `assume` hears what had to be assumed on the way. */
export function* replays(
  workload: Workload,
  changes: Changes,
  outlook: Outlook = "likely",
  assume: (sentence: string) => void = () => {},
): Generator<StageForecast> {
  const { scale = 1 } = changes;
  if (!(scale > 0 && scale <= MOST_SCALE))
    throw new UsageError(`The scale must be a number above 0 and up to ${MOST_SCALE}, not ${scale}.`);
  const [logged, target] = [targetOf(workload), targetOf(workload, changes)];
  const flow = new Flow(logged, target, scale, outlook, assume);
  const replay = new Replay(workload, logged, target, outlook);
  const replanned = new Set<number>();
  const forecastOf = (stage: StageLoad): StageForecast => {
    const { stageId, queryId, label, settings } = stage;
    const about = { stageId, queryId, label, logged: stage.logged };
    if (stage.unknown) return { ...about, tasks: 0, outcome: "unknown", ...UNKNOWN, reason: stage.unknown };
    const tasks = flow.tasksOf(stage);
    const change = planChange(stage, tasks, logged.settingsFor(settings), target.settingsFor(settings));
    if (change) replanned.add(queryId);
    if (replanned.has(queryId)) {
      const reason = `the plan would change${change ? `: ${change}` : " before it"}`;
      return { ...about, tasks: taskCount(tasks), outcome: "unknown", ...UNKNOWN, reason };
    }
    const { failure, ...figures }: Replayed = replay.stage(stage, tasks);
    return {
      ...about,
      tasks: taskCount(tasks),
      ...endingOf(failure),
      ...figures,
      hotTask: hotTaskOf(stage, tasks, outlook),
    };
  };
  for (const stage of workload.stages) yield forecastOf(stage);
}

function hasFailed({ outcome }: Forecast): boolean {
  return outcome !== "ok" && outcome !== "unknown";
}

const explanations = new WeakMap<Workload, ReadonlyMap<number, string>>();

/** The logged failures that a replay with nothing changed does not have, by the position of the nearest stage. */
export function unexplainedIn(workload: Workload): ReadonlyMap<number, string> {
  const known = explanations.get(workload);
  if (known) return known;
  const reasons = new Map<number, string>();
  const stages = workload.failures.some(({ isModelled }) => isModelled) ? [...replays(workload, {})] : [];
  for (const { queryId, error, isModelled } of workload.failures) {
    const isOwn = (stage: Pick<StageLoad, "queryId">): boolean => queryId === undefined || stage.queryId === queryId;
    if (isModelled && stages.some((stage) => isOwn(stage) && hasFailed(stage))) continue;
    const within = workload.stages.findIndex((stage) => stage.queryId === queryId && stage.logged?.failed);
    const before = workload.stages.findLastIndex((stage) => stage.logged && stage.queryId <= (queryId ?? Infinity));
    const at = within >= 0 ? within : Math.max(0, before);
    const why = isModelled ? "and its counts do not explain why" : "of something that is not modelled";
    if (!reasons.has(at))
      reasons.set(
        at,
        `the logged run failed ${within >= 0 ? "here" : "outside the stages that are counted"}, ${why}: "${error}"`,
      );
  }
  explanations.set(workload, reasons);
  return reasons;
}

/** The replays, except where the log has a failure that they lack. Nothing says which settings would cure that. */
export function* forecasts(...question: Parameters<typeof replays>): Generator<StageForecast> {
  const unexplained = unexplainedIn(question[0]);
  let at = 0;
  for (const stage of replays(...question)) {
    const reason = unexplained.get(at++);
    yield reason
      ? { ...stage, ...UNKNOWN, outcome: "unknown", reason, failsOn: undefined, isUnexplained: true }
      : stage;
  }
}

/** A run ends at its first failure. Its figures are of all stages, each as if those before it had succeeded. */
export function overall(stages: readonly StageForecast[]): Forecast {
  const failed = stages.find((stage) => hasFailed(stage) || stage.isUnexplained);
  if (stages.some(({ outcome }) => outcome === "unknown")) return { outcome: failed?.outcome ?? "unknown", ...UNKNOWN };
  const total = (name: (typeof FIGURES)[number]): number => sum(stages.map((stage) => stage[name] ?? 0));
  return {
    outcome: failed?.outcome ?? "ok",
    spilledMemoryBytes: total("spilledMemoryBytes"),
    spilledDiskBytes: total("spilledDiskBytes"),
    peakExecutionBytes: maxOf(stages, (stage) => stage.peakExecutionBytes ?? 0),
    evictedBytes: total("evictedBytes"),
  };
}

function rangeOf(all: readonly Forecast[]): ForecastRange {
  const bounds = FIGURES.map((name) => {
    const values = all.flatMap((one) => one[name] ?? []);
    return [name, values.length > 0 ? [Math.min(...values), Math.max(...values)] : null];
  });
  return { outcomes: [...new Set(all.map(({ outcome }) => outcome))], ...Object.fromEntries(bounds) };
}

function cautions(workload: Workload, { settings = {} }: Changes, stages: readonly StageForecast[]): string[] {
  const unfollowed = Object.keys(settings).filter(
    (key) => !isFollowed(key) && settings[key] !== workload.settings[key],
  );
  const applying: [unknown, string][] = [
    [unfollowed.length, `The effect of ${unfollowed.join(", ")} is not modelled.`],
    [
      stages.some(({ spilledMemoryBytes }) => spilledMemoryBytes),
      "Spill on disk is estimated from how the rows compress in a shuffle, and from how often their sort keys seem to repeat.",
    ],
    [
      stages.some(({ uncachedBytes }) => uncachedBytes) && workload.datasets.some(({ level }) => !level.useDisk),
      "Computing a lost block of a cache again is not modelled.",
    ],
    [
      workload.stages.some(
        ({ operators, spread }) => !spread?.keys && operators.some((one) => one.kind === "window" && one.smallKeys),
      ),
      "A window's keys are taken to be small, unless a task's size shows otherwise.",
    ],
    [true, "Memory that your own functions hold is in no log, and is not counted."],
  ];
  return applying.flatMap(([applies, sentence]) => (applies ? [sentence] : []));
}

/** Predicts the spill, peak, eviction and failure of each stage. It predicts bytes, and never seconds. */
export function predict(workload: Workload, changes: Changes = {}): Prediction {
  return predictUnder(OUTLOOKS, workload, changes);
}

/** With the likely outlook alone it takes a third of the time, and each range is a point. */
export function predictUnder(outlooks: readonly Outlook[], workload: Workload, changes: Changes): Prediction {
  const assumed = new Set([...workload.assumptions, ...((changes.scale ?? 1) === 1 ? [] : workload.growthAssumptions)]);
  const all = outlooks.map((outlook) => [
    ...forecasts(workload, changes, outlook, (sentence) => outlook === "likely" && assumed.add(sentence)),
  ]);
  const likely = all[outlooks.indexOf("likely")];
  const { executors, layout } = targetOf(workload, changes);
  return {
    ...overall(likely),
    range: rangeOf(all.map(overall)),
    stages: likely.map((stage, at) => ({ ...stage, range: rangeOf(all.map((stages) => stages[at])) })),
    assumptions: [...assumed, ...cautions(workload, changes, likely)],
    executors,
    layout,
  };
}

/** "stage 4 (Sort → SortMergeJoin)" */
export function stageName({ stageId, label }: Pick<StageForecast, "stageId" | "label">): string {
  return `${stageId === null ? "a later stage" : `stage ${stageId}`} (${label})`;
}
