/** The code of an executor's threads: one task at a time, from its first batch to its last without a pause. */

import { deserialize } from "node:v8";
import { type MessagePort, workerData } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { type SparkError, toErrorRecord } from "../core/common/errors.js";
import type { BlockUpdate } from "../core/events/journal.js";
import { loadFormat, loadWriter } from "../formats/index.js";
import { BufferPool } from "../memory/real/buffer-pool.js";
import { ObjectHeap } from "../memory/storage/object-heap.js";
import { PackingQueue } from "../memory/storage/packing-queue.js";
import { loadPython } from "./operators/python/index.js";
import type { StageInputs } from "./operators/run-plan.js";
import { scanRdd } from "./rdd/index.js";
import { setCurrentTask } from "./task/current-task.js";
import { TaskContext, type ThreadResources } from "./task/task-context.js";
import { loadModules } from "./task/user-modules.js";
import "./user/udf-kernel.js";
import { ThreadHeap } from "./heap-usage.js";
import { memoryState } from "./memory-sampler.js";
import { memoryFailureEvent, type StageProgram, type TaskInput, type TaskOutcome } from "./protocol.js";
import { runSink } from "./sinks.js";
import { openStore, type SharedStage, type ThreadRequest, type ThreadSetup, type Tidying } from "./thread-protocol.js";

interface LoadedStage {
  readonly program: StageProgram;
  readonly inputs: StageInputs;
}

const setup: ThreadSetup & { readonly slot: number } = workerData;
const { slot } = setup;
const { executorId, folder, slots } = setup.spec;
const store = openStore(setup);
const buffers = new BufferPool(store, slots);
const heap = new ThreadHeap(setup.heapUsage, slot, () => buffers.keptBytes);
const packing = new PackingQueue(setup.packing);
let events: MessagePort;
const post: ThreadResources["post"] = (event) => events.postMessage(event);
const resources: ThreadResources = {
  store,
  buffers,
  packing,
  objects: new ObjectHeap(slot, store, heap),
  folder,
  post,
  look: () => memoryState(store, setup.heapUsage),
  python: setup.heapUsage.python,
};
const stages = new LRUCache<number, LoadedStage>({ max: 4 });

export default async function work(request: ThreadRequest): Promise<TaskOutcome[] | BlockUpdate[]> {
  if ("events" in request) {
    events = request.events;
    return [];
  }
  if ("sheds" in request) {
    buffers.shed();
    return [];
  }
  if ("helps" in request) {
    packing.help(slot);
    return [];
  }
  if ("removed" in request) return tidy(request);
  const began = performance.now();
  const stage = stages.get(request.stageKey) ?? (await load(request.stage));
  stages.set(request.stageKey, stage);
  const outcomes: TaskOutcome[] = [];
  for (const input of request.tasks) {
    outcomes.push(runTask(request.stageId, input, stage, outcomes.length === 0 ? performance.now() - began : 0));
    if (outcomes[outcomes.length - 1].error) break;
  }
  return outcomes;
}

function tidy({ removed }: Tidying): BlockUpdate[] {
  const blockUpdates: BlockUpdate[] = [];
  for (const dataset of removed) resources.objects.removeDataset(dataset);
  if (removed.length === 0) resources.objects.letGo({ blockUpdates });
  return blockUpdates;
}

async function load({ program: bytes, broadcasts }: SharedStage): Promise<LoadedStage> {
  const program: StageProgram = deserialize(new Uint8Array(bytes));
  await Promise.all(program.formats.map(loadFormat));
  if (program.sink.kind === "write") await loadWriter(program.sink.target);
  await loadPython(program.plan);
  await loadModules(program.modules);
  const inputs: StageInputs = {
    shuffles: program.shuffles,
    broadcasts: new Map(broadcasts.map((image) => [image.id, image])),
    scanRdd: (node, split, task) => scanRdd(node, split, inputs, task),
  };
  return { program, inputs };
}

function runTask(stageId: number, { taskId, split }: TaskInput, stage: LoadedStage, setupTime: number): TaskOutcome {
  const task = new TaskContext({ executorId, stageId, taskId }, slot, stage.program.settings, resources);
  const { metrics, operatorMetrics, journal, cachedPartitions, accumulators } = task;
  const began = performance.now();
  let result: Pick<TaskOutcome, "value" | "error">;
  heap.beginTask();
  setCurrentTask(task);
  try {
    result = { value: runSink(stage.program, split, stage.inputs, task) };
  } catch (thrown) {
    const error = toErrorRecord(thrown);
    result = { error };
    if (error.details?.outOfMemory === "executor") {
      // By now the operators have let go of their memory.
      const failure = memoryFailureEvent(thrown as SparkError);
      journal.record({ ...failure, state: failure.overflow ? undefined : task.memory.stateAtShortfall });
    }
  } finally {
    task.end();
    setCurrentTask(undefined);
  }
  buffers.endTask();
  metrics.gcTime = heap.endTask();
  metrics.runTime = performance.now() - began;
  metrics.setupTime = setupTime;
  const { blockUpdates } = journal;
  return { ...result, metrics, operatorMetrics, blockUpdates, cachedPartitions, accumulators, ended: Date.now() };
}
