/** From a run to its workload. */
import { SparkError } from "../../../../engine/src/core/common/errors.js";
import { GiB } from "../../../../engine/src/core/common/units.js";
import { SETTINGS } from "../../../../engine/src/core/config/settings.js";
import { UsageError } from "../../errors.js";
import { counted } from "../../format.js";
import { coresAtOnce, largest } from "../../model/figures.js";
import { queryOf } from "../../model/plans.js";
import type { Query, Run, Stage } from "../../model/run.js";
import { heapKey, layoutOf, settingsIn } from "../../model/settings.js";
import { outcomeOf } from "../../model/summary.js";
import { targetOf } from "../target.js";
import type { Cluster, StageLoad, Workload } from "../workload.js";
import { failuresOf } from "./failures.js";
import { type Fragment, fragmentOf, fragmentsOf, isExchange, metricId } from "./fragments.js";
import { fitted, withGrowth } from "./growth.js";
import { RowSizes } from "./rows.js";
import { StageReader, type Subject } from "./stages.js";

const NO_METRICS =
  "This log has no SQL metrics, so there are no rows to count. A prediction needs a run of DataFrames or SQL " +
  "in which at least one task finished.";

function modelled(settings: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => Object.hasOwn(SETTINGS, key)));
}

function hardwareOf(run: Run): { cluster: Cluster; pageSize: number } {
  const executor = largest(run.executors, ({ cores }) => cores);
  if (!executor?.cores) throw new UsageError("This log names no executor, so the memory that it ran with is unknown.");
  const settings = settingsIn(run);
  const { unified, reserved, pageSize } = layoutOf(settings, executor);
  const heap = settings["spark.testing.memory"] ?? settings[heapKey(executor)] ?? GiB;
  const usable = (unified / settings["spark.memory.fraction"] + reserved) / heap;
  const executors = Math.max(1, Math.round(coresAtOnce(run.executors) / executor.cores));
  const usableHeap = Math.abs(usable - 1) < 0.001 || !(usable > 0) ? 1 : usable;
  return { cluster: { local: executor.id === "driver", executors, cores: executor.cores, usableHeap }, pageSize };
}

/** The attempts at each stage that ran, by query. */
function attemptsByQuery(run: Run): Map<Query | undefined, Stage[][]> {
  const byId = new Map<number, Stage[]>();
  for (const stage of run.stages)
    if (stage.tasks.length > 0) byId.set(stage.id, [...(byId.get(stage.id) ?? []), stage]);
  const byQuery = new Map<Query | undefined, Stage[][]>();
  for (const attempts of byId.values()) {
    const query = queryOf(run, attempts[0]);
    if (!byQuery.has(query)) byQuery.set(query, []);
    byQuery.get(query)?.push(attempts);
  }
  return byQuery;
}

/** A query's stages. Those that a failure cut off before they reported anything are the plan's remaining pieces. */
function subjectsOf(query: Query, stages: readonly Stage[][], unplaced: Stage[]): Subject[] {
  const fragments = fragmentsOf(query);
  const found = stages.map((attempts) => ({ attempts, fragment: fragmentOf(attempts[0], fragments) }));
  const subjects = found.flatMap(({ attempts, fragment }) => (fragment ? [{ query, fragment, attempts }] : []));
  const silent = found.flatMap(({ attempts, fragment }) => (fragment ? [] : [attempts]));
  if (query.status !== "succeeded") {
    const key = ({ consumer }: Fragment): unknown => consumer && (metricId(consumer, "data size") ?? consumer);
    const done = new Set(subjects.map(({ fragment }) => key(fragment)));
    for (const fragment of fragments) {
      if (done.has(key(fragment)) || (fragment.consumer && !isExchange(fragment.consumer))) continue;
      done.add(key(fragment));
      subjects.push({ query, fragment, attempts: silent.shift() ?? [] });
    }
  }
  unplaced.push(...silent.flat());
  return subjects;
}

function guessedWidths(stages: readonly StageLoad[]): string[] {
  const guessed = stages.filter(({ operators }) =>
    operators.some((operator) => {
      const { low, high } = (operator.kind === "hashAggregate" ? operator.entry : operator.row).bytes;
      return /^(sort|hashAggregate|window)$/.test(operator.kind) && low < high;
    }),
  );
  const ids = guessed.flatMap(({ stageId }) => stageId ?? []);
  return ids.length > 0 ? [`No shuffle measured the rows of stage ${ids.join(", ")}: their width is an estimate.`] : [];
}

/** Reduces a run to what a prediction needs. A `second` run of the job, at another size, shows how it grows. */
export function workloadOf(run: Run, second?: Run): Workload {
  const measured = run.stages.some(({ metrics }) => Object.keys(metrics).length > 0);
  if (!measured && !run.queries.some(({ status }) => status === "failed")) throw new UsageError(NO_METRICS);
  const { cluster, pageSize } = hardwareOf(run);
  const byQuery = attemptsByQuery(run);
  const sizes = new RowSizes();
  const unplaced = byQuery.get(undefined)?.flat() ?? [];
  const subjects = run.queries.flatMap((query) => {
    const stages = byQuery.get(query) ?? [];
    if (stages.length === 0) return [];
    sizes.learn(query, (exchange) => {
      const id = metricId(exchange, "shuffle records written") ?? -1;
      return stages.find(([stage]) => id in stage.metrics)?.[0];
    });
    return subjectsOf(query, stages, unplaced);
  });
  // A stage ends after all that it depends on, whichever was submitted first.
  const ending = ({ attempts }: Subject): number => attempts[0]?.end ?? Number.MAX_VALUE;
  const reader = new StageReader(run, sizes, pageSize);
  const stages = subjects.sort((a, b) => ending(a) - ending(b)).map((subject) => reader.read(subject));
  if (stages.length === 0) throw new UsageError(NO_METRICS);

  const growthAssumptions = new Set<string>();
  const busy = unplaced.filter(({ totals, datasetIds }) => totals.peakMemory + totals.memorySpill + datasetIds.length);
  const left = `${counted(busy.length, "stage")} without SQL metrics (${busy.map(({ id }) => id).slice(0, 10)})`;
  const workload: Workload = {
    settings: modelled(run.settings),
    cluster,
    stages: withGrowth(stages, (sentence) => growthAssumptions.add(sentence)),
    datasets: [...reader.datasets.values()],
    finished: outcomeOf(run).outcome === "succeeded",
    failures: failuresOf(run),
    assumptions: [
      ...reader.assumptions,
      ...guessedWidths(stages),
      ...(busy.length > 0 ? [`Not modelled, and left out of every figure: ${left}.`] : []),
    ],
    growthAssumptions: [...growthAssumptions],
  };
  return second ? fitted(workload, workloadOf(second)) : workload;
}

/** For callers that go on without a prediction, and only say why there is none. */
export function workloadOrRefusal(run: Run): Workload | { readonly refusal: string } {
  try {
    const workload = workloadOf(run);
    targetOf(workload);
    return workload;
  } catch (error) {
    if (error instanceof UsageError || error instanceof SparkError) return { refusal: error.message };
    throw error;
  }
}
