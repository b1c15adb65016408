import { type ErrorRecord, toErrorRecord } from "../common/errors.js";
import type { EventLog } from "../events/event-log.js";
import { failedOutcome, type TaskOutcome } from "../executor/protocol.js";
import { executorLost } from "../memory/executor-loss.js";
import type { CacheTracker } from "./cache-tracker.js";
import type { ExecutorHandle, ExecutorPool } from "./executor-pool.js";
import { blockUpdated, type TaskAttempt, taskEnded, taskStarted } from "./listener-events.js";
import type { TaskSet } from "./task-set.js";

/** Hands tasks to free slots, oldest stage first, and takes in what they report. */
export class TaskScheduler {
  /** Each with the function to call when it is over. */
  private readonly sets = new Map<TaskSet, () => void>();
  private readonly pool: ExecutorPool;
  private readonly caches: CacheTracker;
  private readonly log: EventLog;
  private readonly maxFailures: number;
  private nextTaskId = 0;
  /** The last failure that ended an executor. It is the real cause of its other tasks' loss. */
  private readonly fatalErrors = new Map<string, ErrorRecord>();

  constructor(pool: ExecutorPool, caches: CacheTracker, log: EventLog, maxFailures: number) {
    this.pool = pool;
    this.caches = caches;
    this.log = log;
    this.maxFailures = maxFailures;
  }

  /** Settles only when none of the set's tasks is running any more, so a failed job leaves nothing behind. */
  async run(set: TaskSet, signal: AbortSignal): Promise<void> {
    const cancel = (): void => {
      set.failure ??= signal.reason;
      this.dispatch();
    };
    signal.addEventListener("abort", cancel);
    await new Promise<void>((resolve) => {
      this.sets.set(set, resolve);
      if (signal.aborted) cancel();
      else this.dispatch();
    });
    signal.removeEventListener("abort", cancel);
    const { key } = set.definition;
    this.pool.tellAll(({ api, stages }) => (stages.delete(key) ? api.forgetStage(key) : undefined));
    if (set.failure) throw set.failure;
  }

  forgetExecutor(executorId: string): void {
    for (const set of this.sets.keys()) set.forgetExecutor(executorId);
  }

  dispatch(): void {
    for (const [set, end] of this.sets) {
      // Tasks that are lost with the last executor are about to say more of why.
      if (set.running.size === 0 || this.pool.failure?.errorClass !== "EXECUTORS_LOST")
        set.failure ??= this.pool.failure;
      if (set.isOver) {
        this.sets.delete(set);
        end();
      } else if (set.failure) {
        for (const { executorId, taskId } of set.running.values())
          this.pool.executors.get(executorId)?.api.cancelTask(taskId).catch(ignoreLoss);
      } else {
        while (this.offerRound(set));
      }
    }
  }

  /** Gives each executor at most one task, so that a few tasks spread out. Returns whether any was launched. */
  private offerRound(set: TaskSet): boolean {
    let launched = false;
    for (const executor of this.pool.executors.values()) {
      for (const slot of executor.freeSlots) {
        const index = set.take(executor.id, slot);
        if (index === undefined) continue;
        launched = true;
        this.launch(set, index, executor, slot);
        break;
      }
    }
    return launched;
  }

  private async launch(set: TaskSet, index: number, executor: ExecutorHandle, slot: number): Promise<void> {
    const stage = set.attempt;
    const partition = set.partitions[index];
    const taskId = this.nextTaskId++;
    const task: TaskAttempt = {
      stage,
      taskId,
      index,
      partition,
      attempt: set.failuresOf(index),
      executorId: executor.id,
      launched: Date.now(),
    };
    executor.freeSlots.delete(slot);
    set.running.set(taskId, task);
    if (this.log.enabled) this.log.post(taskStarted(task));
    const outcome = await this.outcomeOf(set, task, executor, slot).catch((error) =>
      failedOutcome(toErrorRecord(error)),
    );
    executor.freeSlots.add(slot);
    this.record(set, task, outcome);
    set.settle(task, outcome, this.maxFailures);
    // A map output is no use if its executor has died since. The stage's next attempt makes it again.
    if (!this.pool.executors.has(executor.id))
      stage.stage.shuffle?.forget(({ executorId }) => executorId === executor.id);
    this.dispatch();
  }

  /** Rejects only if the task could not be put together. That is the task's failure, and not its executor's. */
  private async outcomeOf(
    set: TaskSet,
    task: TaskAttempt,
    executor: ExecutorHandle,
    slot: number,
  ): Promise<TaskOutcome> {
    const { stage } = set.attempt;
    const split = stage.flow.split(task.partition, set.outputs);
    this.sendStage(set, executor);
    try {
      const request = { stageKey: set.definition.key, stageId: stage.id, taskId: task.taskId, slot, split };
      const outcome = await executor.api.runTask(request);
      if (outcome.error?.type === "java.lang.OutOfMemoryError") this.fatalErrors.set(executor.id, outcome.error);
      return outcome;
    } catch (error) {
      const lossReason = (error as Error).message;
      this.pool.lose(executor.id, lossReason);
      return failedOutcome(executorLost(executor.id, lossReason, this.pool.layout, this.fatalErrors.get(executor.id)));
    }
  }

  private sendStage({ definition, attempt }: TaskSet, { api, stages, broadcasts }: ExecutorHandle): void {
    if (stages.has(definition.key)) return;
    for (const image of attempt.stage.flow.broadcasts) {
      if (!broadcasts.has(image.id)) api.defineBroadcast(image).catch(ignoreLoss);
      broadcasts.add(image.id);
    }
    stages.add(definition.key);
    api.defineStage(definition).catch(ignoreLoss);
  }

  private record(set: TaskSet, task: TaskAttempt, outcome: TaskOutcome): void {
    const { log, caches } = this;
    for (const partition of outcome.cachedPartitions) caches.built(partition);
    for (const update of this.pool.executors.has(task.executorId) ? outcome.blockUpdates : []) {
      if (caches.update(task.executorId, update)) log.post(blockUpdated(task.executorId, update));
      // The cache was dropped while this task was still filling it.
      else if (!caches.has(update.dataset)) this.pool.tellAll(({ api }) => api.dropCache(update.dataset));
    }
    if (!log.enabled) return;
    for (const event of outcome.events) log.post(event);
    for (const [id, amount] of outcome.operatorMetrics) set.totals.set(id, (set.totals.get(id) ?? 0) + amount);
    log.post(taskEnded(task, outcome, set.totals));
  }
}

/** A call to an executor fails only if that is lost, which its tasks report. */
function ignoreLoss(): void {}
