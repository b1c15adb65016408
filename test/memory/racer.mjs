// One of several threads that use an executor's ledger and block store as hard as they can, checking as they go.

import assert from "node:assert/strict";
import { parentPort, workerData } from "node:worker_threads";
import { Bytes } from "../../dist/packages/engine/src/core/data/bytes.js";
import { Journal } from "../../dist/packages/engine/src/core/events/journal.js";
import { StorageLevel } from "../../dist/packages/engine/src/core/plan/storage-level.js";
import { XorShiftRandom } from "../../dist/packages/engine/src/expressions/functions/random.js";
import { SharedLedger } from "../../dist/packages/engine/src/memory/shared-ledger.js";
import { BlockManager } from "../../dist/packages/engine/src/memory/storage/block-manager.js";
import { DiskStore } from "../../dist/packages/engine/src/memory/storage/disk-store.js";
import { MemoryStore } from "../../dist/packages/engine/src/memory/storage/memory-store.js";
import { TaskMemory } from "../../dist/packages/engine/src/memory/task-memory.js";
import { UntrackedHeap } from "../../dist/packages/engine/src/memory/untracked.js";

const { layout, settings, buffers, folder, slot, tasks, arrived } = workerData;
const ledger = new SharedLedger(layout, buffers.ledger);
const store = new MemoryStore(buffers.store, ledger, new DiskStore(folder));
const random = new XorShiftRandom(slot);
const LEVELS = ["MEMORY_ONLY", "MEMORY_ONLY_SER", "MEMORY_AND_DISK", "MEMORY_AND_DISK_SER", "OFF_HEAP"];
const seen = new Set();

function checkBooks() {
  for (const [mode, { unified, executionPool, executionUsed, storageUsed }] of ledger.pools.entries()) {
    assert.equal(
      executionUsed,
      ledger.held[mode].reduce((a, b) => a + b),
    );
    assert.ok(executionUsed >= 0 && executionUsed <= executionPool, "execution is within its pool");
    assert.ok(storageUsed >= 0 && storageUsed <= unified - executionPool, "storage is within its pool");
  }
}

function* contentsOf({ dataset, partition }) {
  for (let at = 0; at < 2 + 3 * partition; at++)
    yield Bytes.of(Buffer.alloc(3000 + 8 * at, `${dataset}/${partition}/${at}`));
}

function runTask(taskId) {
  const journal = new Journal({ executorId: "0", stageId: 0, taskId }, ({ Event }) => seen.add(Event));
  const memory = new TaskMemory(ledger, slot, journal, (mode, bytes) => store.evict(mode, bytes, journal));
  const sorter = memory.reserve("sorter", () => sorter.release(), random.nextInt(2));
  const dataset = 1 + random.nextInt(LEVELS.length);
  const block = {
    dataset,
    partition: random.nextInt(6),
    level: StorageLevel[LEVELS[dataset - 1]],
    sizeOfElement: (element) => element.length + 100,
    sizeOfList: () => 16,
  };
  const expected = contentsOf(block);
  const stopsEarly = random.nextInt(4) === 0;
  // Pages are taken while the block is pinned or half unrolled, as an operator above a cache takes them.
  for (const element of new BlockManager(store, settings, journal, new UntrackedHeap(store.ledger, slot)).getOrCompute(
    block,
    () => contentsOf(block),
  )) {
    assert.equal(Buffer.compare(element.u8, expected.next().value.u8), 0);
    sorter.tryTake(1 + random.nextInt(40_000));
    ledger.monitor.locked(checkBooks);
    if (stopsEarly) break;
  }
  assert.ok(stopsEarly || expected.next().done, "the block is whole");
  ledger.vacate(slot);
}

Atomics.add(arrived, 0, 1);
Atomics.notify(arrived, 0);
for (let count = 0; count < layout.cores; count = Atomics.load(arrived, 0)) Atomics.wait(arrived, 0, count);
for (let task = 0; task < tasks; task++) runTask(task);
parentPort.postMessage([...seen]);
