/** Replays a workload's stages on one executor, which stands for them all. */

import { SparkError } from "../../../../engine/src/core/common/errors.js";
import { sum } from "../../../../engine/src/core/common/units.js";
import type { Settings } from "../../../../engine/src/core/config/settings.js";
import { LONG } from "../../../../engine/src/core/data/types.js";
import { StorageLevel } from "../../../../engine/src/core/plan/storage-level.js";
import { sizeOf, taskCount } from "../groups.js";
import type { Target } from "../target.js";
import type { Outlook, Spilled, StageLoad, TaskGroup, Workload } from "../workload.js";
import { broadcast, resultsOf } from "./driver.js";
import { type Held, type HeldBlock, ReplayExecutor, type ReplayTask } from "./executor.js";
import { blockOf, Pipeline, type StageFacts } from "./task.js";

export interface Replayed extends Spilled {
  /** Cached data that the stage pushed out of memory, on all executors. */
  readonly evictedBytes: number;
  /** Cached data that was not in memory when it ended. */
  readonly uncachedBytes: number;
  readonly held: Held;
  readonly failure?: SparkError;
}

/** While a stage fills a cache its later tasks have less room, so this many waves of each group are replayed. */
const WAVES_OF_A_CACHE = 6;
/** More blocks than this are stored as fewer and larger ones. */
const MOST_BLOCKS_OF_A_WAVE = 32;
/** For how much of a large task's life the other slots must have work, for it to count as sharing the executor. */
const SHARED_FOR: Readonly<Record<Outlook, number>> = { low: Number.POSITIVE_INFINITY, likely: 0.5, high: 0 };

interface Company {
  readonly copies: number;
  readonly bystanders: number;
  /** The tasks of about this size on an executor. */
  readonly peers: number;
  /** Those of the last wave, if it is not full. They have more memory each. */
  readonly stragglers: number;
}

export class Replay {
  private readonly executor: ReplayExecutor;
  private readonly broadcasts = new Map<number, number>();

  constructor(
    private readonly workload: Workload,
    private readonly logged: Target,
    private readonly target: Target,
    private readonly outlook: Outlook,
  ) {
    this.executor = new ReplayExecutor(target.layout);
  }

  /** Call it for each stage in order: what one caches is there for the next. */
  stage(stage: StageLoad, tasks: readonly TaskGroup[]): Replayed {
    const { executor, target } = this;
    const settings = target.settingsFor(stage.settings);
    const figures = { spilledMemoryBytes: 0, spilledDiskBytes: 0, peakExecutionBytes: 0 };
    let failure: SparkError | undefined;
    this.forgetUnpersisted(stage.start);
    executor.evictedBytes = 0;
    executor.fullest = { execution: 0, storage: 0, untracked: 0 };
    const pinned = this.fetchBlocks(stage, settings);
    try {
      for (const group of tasks) this.group(stage, group, tasks, figures);
      this.deliver(stage, tasks, settings);
    } catch (error) {
      if (!(error instanceof SparkError)) throw error;
      executor.noteFullest();
      failure = error;
    }
    for (const block of pinned) block.pins--;
    return {
      spilledMemoryBytes: Math.round(figures.spilledMemoryBytes),
      spilledDiskBytes: Math.round(figures.spilledDiskBytes),
      peakExecutionBytes: Math.round(figures.peakExecutionBytes),
      evictedBytes: Math.round(executor.evictedBytes),
      uncachedBytes: Math.round(sum([...executor.displaced].map(({ size, standsFor }) => size * standsFor))),
      held: executor.fullest,
      failure,
    };
  }

  private forgetUnpersisted(time: number): void {
    const gone = this.workload.datasets.filter(({ until = Infinity }) => until <= time).map(({ id }) => id);
    for (const block of [...this.executor.blocks, ...this.executor.displaced])
      if (gone.includes(block.dataset)) this.executor.drop(block);
  }

  /** Brings back the cached blocks that the stage reads, as far as they fit, and pins its broadcasts. */
  private fetchBlocks({ operators }: StageLoad, settings: Settings): HeldBlock[] {
    const { executor } = this;
    return operators.flatMap((operator) => {
      if (operator.kind === "cached") {
        const isRead = ({ dataset }: HeldBlock): boolean => dataset === operator.dataset;
        for (const block of [...executor.blocks].filter(isRead))
          if (executor.blocks.delete(block)) executor.blocks.add(block);
        for (const block of [...executor.displaced].filter(isRead)) if (!executor.put(block, settings)) break;
      }
      if (operator.kind !== "broadcastJoin") return [];
      const [dataset, size] = [-1 - Math.abs(operator.broadcast), this.broadcasts.get(operator.broadcast) ?? 0];
      const fresh = { dataset, partition: 0, level: StorageLevel.MEMORY_AND_DISK, size, pins: 0, standsFor: 1 };
      const block = [...executor.blocks].find((held) => held.dataset === dataset) ?? fresh;
      if (block === fresh) executor.put(block, settings);
      block.pins++;
      return [block];
    });
  }

  /** How many tasks of about this size run on an executor at once, and how many smaller ones beside them. */
  private company(group: TaskGroup, tasks: readonly TaskGroup[]): Company {
    const { executors, slots } = this.target;
    const isPeer = (other: TaskGroup): boolean => sizeOf(other) >= sizeOf(group) / 2;
    const peers = Math.ceil(taskCount(tasks.filter(isPeer)) / executors);
    const copies = Math.min(slots, peers);
    const small = tasks.filter((other) => !isPeer(other) && sizeOf(other) > 0);
    const room = Math.min(slots - copies, Math.ceil(taskCount(small) / executors));
    const lasts = sum(small.map((other) => other.count * sizeOf(other))) / (executors * room) / sizeOf(group);
    // Tasks drift apart, so at worst the very last has the executor to itself.
    const stragglers = this.outlook === "high" && copies > 1 ? 1 : peers % copies;
    return { copies, bystanders: lasts >= SHARED_FOR[this.outlook] ? room : 0, peers, stragglers };
  }

  private group(
    stage: StageLoad,
    group: TaskGroup,
    tasks: readonly TaskGroup[],
    figures: Record<keyof Spilled, number>,
  ): void {
    const { executor, target, outlook } = this;
    const { datasets } = this.workload;
    const settings = target.settingsFor(stage.settings);
    const facts: StageFacts = { stage, outlook, datasets, broadcasts: this.broadcasts };
    const { copies, bystanders, peers, stragglers } = this.company(group, tasks);
    const run = (together: number, beside: number): ReplayTask[] =>
      executor.run(together, beside, settings, (task) => new Pipeline(task, facts, group).run());
    const count = (ran: readonly ReplayTask[], standFor: number): void => {
      for (const task of ran) {
        figures.spilledMemoryBytes += (standFor / ran.length) * task.spilledMemoryBytes;
        figures.spilledDiskBytes += (standFor / ran.length) * task.spilledDiskBytes;
        figures.peakExecutionBytes = Math.max(figures.peakExecutionBytes, task.peakExecutionBytes);
      }
    };
    const caches = stage.operators.flatMap((operator, at) => {
      const dataset = datasets.find(({ id }) => operator.kind === "caching" && id === operator.dataset);
      return dataset?.level.useMemory ? [{ dataset, rows: group.rows[at] }] : [];
    });
    const here = Math.ceil(group.count / target.executors);
    const waves = caches.length > 0 ? Math.min(WAVES_OF_A_CACHE, Math.ceil(here / copies)) : 1;
    for (let wave = 0; wave < waves; wave++) {
      const before = new Set(caches.length > 0 ? [...executor.blocks, ...executor.displaced] : []);
      const ran = run(copies, bystanders);
      const late = caches.length === 0 && ran.some((task) => task.spilledMemoryBytes > 0) ? stragglers / peers : 0;
      count(ran, (group.count * (1 - late)) / waves);
      if (late > 0) count(run(stragglers, 0), group.count * late);
      // The wave stands for more tasks than it had, or for fewer, and leaves the blocks of that many.
      const due = Math.round(((wave + 1) * here) / waves) - Math.round((wave * here) / waves);
      const standsFor = group.count / here;
      for (const { dataset, rows } of caches) {
        const made = [...executor.blocks, ...executor.displaced].filter(
          (one) => one.dataset === dataset.id && !before.has(one),
        );
        for (const block of made) block.standsFor = standsFor;
        for (const block of made.slice(due)) executor.drop(block);
        const lots = Math.min(due - made.length, MOST_BLOCKS_OF_A_WAVE);
        for (let lot = 0; lot < lots; lot++)
          executor.put({ ...blockOf(dataset, (rows * (due - made.length)) / lots, outlook), standsFor }, settings);
      }
    }
  }

  private deliver(stage: StageLoad, tasks: readonly TaskGroup[], settings: Settings): void {
    const { sink, operators } = stage;
    if (sink.kind === "shuffle") return;
    const results = resultsOf(stage, tasks, settings, this.outlook);
    if (sink.kind === "collect") results.checkCollect(Array(operators[operators.length - 1].row.fields).fill(LONG));
    if (sink.kind === "broadcast")
      this.broadcasts.set(sink.id, broadcast(stage, sink, results, [this.logged, this.target], this.outlook));
  }
}
