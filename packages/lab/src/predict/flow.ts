/** Follows the rows from stage to stage at another scale and under other settings: how many tasks, and what each gets. */
import { sum } from "../../../engine/src/core/common/units.js";
import type { Settings } from "../../../engine/src/core/config/settings.js";
import { packFiles } from "../../../engine/src/formats/finding/packing.js";
import { largest, maxOf } from "../model/figures.js";
import { condensed, scaled, taskCount, totalRows } from "./groups.js";
import { keysMet, possibleKeys } from "./keys.js";
import { repartitioned, type Side } from "./partitions.js";
import { configuredPartitions, type Target } from "./target.js";
import {
  estimate,
  isLeaf,
  type Operator,
  type Outlook,
  type Shuffle,
  type StageLoad,
  type TaskGroup,
} from "./workload.js";

/** What an earlier stage made, as a shuffle or a cache. */
interface Made {
  readonly growth: number;
  readonly tasks: readonly TaskGroup[];
  /** The operator whose rows those tasks gave. */
  readonly operator: number;
  readonly loggedTasks: number;
}

/** More pieces of files than this are packed as a part that stands for the whole. */
const MOST_PIECES = 4000;
/** Tasks with fewer rows than this differ by chance, which a larger input would even out. */
const SPARSE = 1000;
/** A sample's ratios are never quite those of the whole. */
const SAMPLING_ERROR = estimate(1, 0.97, 1.03);

export function partitionsOf(shuffle: Shuffle, settings: Settings): number {
  return shuffle.followsSettings ? configuredPartitions(settings) : shuffle.partitions;
}

function leavesBelow(operators: readonly Operator[], at: number): number[] {
  return isLeaf(operators[at]) ? [at] : operators[at].inputs.flatMap((input) => leavesBelow(operators, input));
}

/** The share of the bytes that each task of a scan gets. The files are taken to be of one size. */
function packed(count: number, bytes: number, settings: Settings, parallelism: number): [number, number][] {
  const pieces = Math.max(count, bytes / settings["spark.sql.files.maxPartitionBytes"]);
  const sample = Math.min(count, Math.ceil((count * MOST_PIECES) / pieces));
  const files = Array.from({ length: sample }, () => ({ length: Math.ceil(bytes / count) }));
  const tasks = packFiles(files, () => true, settings, Math.ceil((parallelism * sample) / count));
  const alike = new Map<number, number>();
  for (const task of tasks) {
    const share = sum(task.map(({ length }) => length)) / bytes;
    alike.set(share, (alike.get(share) ?? 0) + 1);
  }
  return [...alike].map(([share, copies]) => [share, Math.round((copies * count) / sample)]);
}

/** A task to be, and the task of the log from which its ratios are taken. */
interface Draft {
  readonly count: number;
  readonly model: TaskGroup;
  /** Its share of the input, relative to the model's. */
  readonly factor: number;
}

export class Flow {
  private readonly shuffles = new Map<number, Made>();
  private readonly caches = new Map<number, Made>();
  /** By operator id: its rows in the log, and now. */
  private readonly totals = new Map<number, readonly [number, number]>();

  constructor(
    private readonly logged: Target,
    private readonly target: Target,
    private readonly scale: number,
    private readonly outlook: Outlook,
    private readonly assume: (sentence: string) => void,
  ) {}

  /** Call it for each stage in order. */
  tasksOf(stage: StageLoad): TaskGroup[] {
    const tasks = this.grown(stage, this.drafts(stage));
    const made = (at: number): Made => {
      const growth = totalRows(tasks, at) / stage.operators[at].total || 1;
      return { growth, tasks, operator: at, loggedTasks: taskCount(stage.tasks) };
    };
    if (stage.sink.kind === "shuffle") this.shuffles.set(stage.sink.shuffle.id, made(stage.operators.length - 1));
    for (const [at, operator] of stage.operators.entries())
      if (operator.kind === "caching") this.caches.set(operator.dataset, made(at));
    return tasks;
  }

  private madeFor(leaf: Operator): Made | undefined {
    if (leaf.kind === "shuffle") return this.shuffles.get(leaf.shuffle.id);
    return leaf.kind === "cached" ? this.caches.get(leaf.dataset) : undefined;
  }

  private growthOf(leaf: Operator): number {
    const growth = this.scale ** (leaf.growth?.[this.outlook] ?? 1);
    return this.madeFor(leaf)?.growth ?? (growth === 1 ? 1 : growth * SAMPLING_ERROR[this.outlook]);
  }

  private drafts(stage: StageLoad): Draft[] {
    const { operators, tasks, spread } = stage;
    const same = tasks.map((model) => ({ count: model.count, model, factor: 1 }));
    const [leaf, ...others] = operators.filter(isLeaf);
    if (spread && leaf.kind === "shuffle") {
      const laid = this.repartitioned(stage, leaf.shuffle);
      return laid?.map((model) => ({ count: model.count, model, factor: 1 })) ?? same;
    }
    const isPlain = others.length === 0 && !operators.some(({ kind }) => kind === "coalesce");
    const shares = isPlain ? this.sharesOf(stage, leaf) : undefined;
    if (!shares) {
      const rigid = [leaf, ...others].some((one) => one.kind === "shuffle" || (one.kind === "source" && one.files));
      if (rigid && !isPlain) this.assume(`Stage ${stage.stageId} is taken to keep its ${taskCount(tasks)} tasks.`);
      return same;
    }
    return shares.map(([share, count]) => {
      const rows = share * leaf.total;
      const model =
        largest(tasks, (task) => (task.rows[0] > 0 ? 1 / (1 + Math.abs(task.rows[0] - rows)) : 0)) ?? tasks[0];
      return { count, model, factor: rows / model.rows[0] || 0 };
    });
  }

  /** How a scan of files or of a cache would be divided, if not as it was. */
  private sharesOf({ tasks, settings, stageId }: StageLoad, leaf: Operator): [number, number][] | undefined {
    const made = this.madeFor(leaf);
    if (made && leaf.kind === "cached") {
      const total = totalRows(made.tasks, made.operator);
      if (made.loggedTasks !== taskCount(tasks) || taskCount(made.tasks) === made.loggedTasks) return undefined;
      return made.tasks.map(({ count, rows }) => [rows[made.operator] / total || 0, count]);
    }
    if (leaf.kind !== "source" || !leaf.files) return undefined;
    const { count, bytes } = leaf.files;
    const [before, after] = [this.logged, this.target].map((target, at) =>
      packed(count, bytes * this.growthOf(leaf) ** at, target.settingsFor(settings), target.parallelism),
    );
    if (`${before}` === `${after}`) return undefined;
    const busy = taskCount(tasks.filter(({ rows }) => rows[0] > 0));
    if (sum(before.map(([, copies]) => copies)) > 2 * busy) {
      this.assume(`The files of stage ${stageId} were not split, and are taken to be unsplittable.`);
      return undefined;
    }
    if (this.growthOf(leaf) !== 1) this.assume("Files are taken to grow in size, and not in number.");
    return after;
  }

  private repartitioned(stage: StageLoad, shuffle: Shuffle): TaskGroup[] | undefined {
    const { operators, spread, tasks } = stage;
    const [was, settings] = [this.logged, this.target].map((target) => target.settingsFor(stage.settings));
    const partitions = partitionsOf(shuffle, settings);
    const leaves = leavesBelow(operators, operators.length - 1);
    const grows = leaves.some((leaf) => Math.abs(this.growthOf(operators[leaf]) - 1) > 0.001);
    const adapts = shuffle.adapts !== "never" && [was, settings].some((one) => one["spark.sql.adaptive.enabled"]);
    const retuned =
      this.logged.parallelism !== this.target.parallelism ||
      (Object.keys(settings) as (keyof Settings)[]).some(
        (key) => key.includes(".adaptive.") && was[key] !== settings[key],
      );
    const isSparse = maxOf(tasks, ({ rows }) => rows[0]) < SPARSE;
    if (!spread || (partitions === shuffle.partitions && !(adapts && retuned) && !(grows && (adapts || isSparse))))
      return undefined;
    if (spread.lumps.length > 0)
      this.assume(
        `In stage ${stage.stageId ?? "to come"}, what a large partition has beyond the usual is taken to be one key.`,
      );
    if (spread.blurred) this.assume("Partitions that AQE merged are taken to have been of one size.");
    const splitting = this.splittingLeaves(stage, shuffle, settings);
    const sides = leaves.map((leaf): Side => {
      const { row } = operators[leaf];
      const perRow = (settings["spark.shuffle.compress"] ? row.packed : row.bytes).likely;
      const maps = taskCount(this.madeFor(operators[leaf])?.tasks ?? []) || 1;
      return { leaf, bytesPerRow: perRow * this.growthOf(operators[leaf]), maps, splits: splitting.includes(leaf) };
    });
    const division = { shuffle, partitions, sides, settings, parallelism: this.target.parallelism };
    const below = operators.map((_, at) => leavesBelow(operators, at));
    const groups = condensed(repartitioned(spread, division, (at) => below[at]));
    return groups.map((group) => ({ ...group, count: Math.round(group.count) }));
  }

  /** AQE splits the sides of a join only if nothing later in the stage relies on how they are partitioned. */
  private splittingLeaves({ operators }: StageLoad, shuffle: Shuffle, settings: Settings): number[] {
    if (shuffle.adapts === "mergeAndSplit")
      return settings["spark.sql.adaptive.optimizeSkewsInRebalancePartitions.enabled"] ? [0] : [];
    const joins = operators.filter((operator) => "splits" in operator);
    const relies = operators.some(
      (one) =>
        one.kind === "window" || ("keyGrowth" in one && (one.original !== undefined || one !== operators.at(-1))),
    );
    if (joins.length !== 1 || relies || !settings["spark.sql.adaptive.skewJoin.enabled"]) return [];
    return joins[0].splits.flatMap((side) => leavesBelow(operators, joins[0].inputs[side]));
  }

  /** Takes each draft's rows up through the operators. */
  private grown({ operators }: StageLoad, drafts: readonly Draft[]): TaskGroup[] {
    const tasks = drafts.map(({ count, model, factor }) => ({
      count,
      rows: [] as number[],
      hot: scaled(model.hot, factor),
    }));
    for (const [at, operator] of operators.entries()) {
      for (const [index, { model, factor }] of drafts.entries()) {
        const { rows, hot } = tasks[index];
        if (isLeaf(operator)) hot[at] *= this.growthOf(operator);
        rows[at] = isLeaf(operator)
          ? model.rows[at] * factor * this.growthOf(operator)
          : this.rowsOf(operator, model.rows[at], model.rows, rows);
      }
      const wanted = this.totalOf(operator);
      const correction = wanted === undefined ? 1 : wanted / totalRows(tasks, at) || 0;
      const most = (rows: number[]): number => ("keyGrowth" in operator ? rows[operator.inputs[0]] : Infinity);
      if (wanted !== undefined) for (const { rows } of tasks) rows[at] = Math.min(most(rows), rows[at] * correction);
      this.totals.set(operator.id, [operator.total, totalRows(tasks, at)]);
    }
    return tasks;
  }

  /** One task's rows, from those that its model gave and from the inputs of both. */
  private rowsOf(operator: Operator, gave: number, model: readonly number[], rows: readonly number[]): number {
    const { inputs } = operator;
    const main = largest(inputs, (input) => model[input]) ?? inputs[0];
    if (operator.kind === "total") return 1;
    if (operator.kind === "union") return sum(inputs.map((input) => rows[input]));
    if (operator.kind === "limit") return Math.min(operator.limit, rows[main]);
    if (operator.kind === "cartesian") return inputs.reduce((all, one) => all * (rows[one] / model[one] || 0), gave);
    if (rows[main] === model[main] && this.scale === 1) return gave;
    if ("keyGrowth" in operator && operator.original === undefined)
      return keysMet(rows[main], possibleKeys(model[main], gave) * this.scale ** operator.keyGrowth[this.outlook]);
    return model[main] > 0 ? (gave * rows[main]) / model[main] : 0;
  }

  /** The rows that an operator must give in all, where that does not follow from its input. */
  private totalOf(operator: Operator): number | undefined {
    if (isLeaf(operator)) return undefined;
    if (operator.growth) return operator.total * this.scale ** operator.growth[this.outlook];
    if (!("keyGrowth" in operator) || operator.original === undefined) return undefined;
    const [was, now] = this.totals.get(operator.original) ?? [0, 0];
    return keysMet(now, possibleKeys(was, operator.total) * this.scale ** operator.keyGrowth[this.outlook]);
  }
}
