/** The code of an executor's threads: one task at a time, from its first batch to its last without a pause. */
import { deserialize, GCProfiler } from "node:v8";
import { workerData } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { toErrorRecord } from "../common/errors.js";
import { sum } from "../common/units.js";
import { loadFormat } from "../formats/index.js";
import { BufferPool } from "../memory/buffer-pool.js";
import type { StageInputs } from "../operators/run-plan.js";
import { TaskContext, type ThreadResources } from "../task/task-context.js";
import type { StageProgram, TaskOutcome } from "./protocol.js";
import { runSink } from "./sinks.js";
import { openStore, type SharedStage, type ThreadSetup, type ThreadTask } from "./thread-protocol.js";

interface LoadedStage {
  readonly program: StageProgram;
  readonly inputs: StageInputs;
}

const setup: ThreadSetup = workerData;
const { executorId, layout, folder, slots } = setup.spec;
const resources: ThreadResources = {
  store: openStore(setup),
  buffers: new BufferPool((layout.offHeap || layout.unified) / slots),
  folder,
};
const stages = new LRUCache<number, LoadedStage>({ max: 4 });

/** Each thread's first call has no task, and returns when all threads have made theirs. */
export default async function work(request: ThreadTask | undefined): Promise<TaskOutcome | undefined> {
  if (!request) return void awaitOtherThreads();
  const began = performance.now();
  const stage = stages.get(request.stageKey) ?? (await load(request.stage));
  stages.set(request.stageKey, stage);
  return runTask(request, stage, performance.now() - began);
}

function awaitOtherThreads(): void {
  const { started } = setup;
  Atomics.add(started, 0, 1);
  Atomics.notify(started, 0);
  for (let count = 0; count < slots; count = Atomics.load(started, 0)) Atomics.wait(started, 0, count);
}

async function load({ program: bytes, broadcasts }: SharedStage): Promise<LoadedStage> {
  const program: StageProgram = deserialize(new Uint8Array(bytes));
  await Promise.all(program.formats.map(loadFormat));
  const inputs = { shuffles: program.shuffles, broadcasts: new Map(broadcasts.map((image) => [image.id, image])) };
  return { program, inputs };
}

function runTask({ stageId, taskId, slot, split }: ThreadTask, stage: LoadedStage, setupTime: number): TaskOutcome {
  const task = new TaskContext({ executorId, stageId, taskId }, slot, stage.program.settings, resources);
  const { metrics, operatorMetrics, journal, cachedPartitions } = task;
  const collections = new GCProfiler();
  const began = performance.now();
  let result: Pick<TaskOutcome, "value" | "error">;
  collections.start();
  try {
    result = { value: runSink(stage.program, split, stage.inputs, task) };
  } catch (thrown) {
    const error = toErrorRecord(thrown);
    result = { error };
    if (error.details?.outOfMemory === "executor") {
      journal.record({
        Event: "spillway.MemoryFailure",
        errorClass: error.errorClass,
        message: (thrown as Error).message,
      });
    }
  } finally {
    task.end();
  }
  metrics.gcTime = sum(collections.stop().statistics.map(({ cost }) => cost)) / 1000;
  metrics.runTime = performance.now() - began;
  metrics.setupTime = setupTime;
  const { events, blockUpdates } = journal;
  return { ...result, metrics, operatorMetrics, events, blockUpdates, cachedPartitions };
}
