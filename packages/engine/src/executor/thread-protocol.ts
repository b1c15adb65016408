/** What an executor gives its threads. The buffers here are shared with them, not copied. */

import type { MessagePort } from "node:worker_threads";
import { SharedLedger } from "../memory/shared-ledger.js";
import { DiskStore } from "../memory/storage/disk-store.js";
import { MemoryStore, type MemoryStoreBuffers } from "../memory/storage/memory-store.js";
import type { HeapUsage } from "./heap-usage.js";
import type { BroadcastImage } from "./operators/join/relation-image.js";
import type { ExecutorSpec, TaskRequest } from "./protocol.js";

export interface ThreadSetup {
  readonly spec: ExecutorSpec;
  readonly ledger: SharedArrayBuffer;
  readonly store: MemoryStoreBuffers;
  readonly heapUsage: HeapUsage;
  readonly packing: SharedArrayBuffer;
}

export interface SharedStage {
  readonly program: Uint8Array;
  readonly broadcasts: readonly BroadcastImage[];
}

export interface ThreadTask extends TaskRequest {
  readonly stage: SharedStage;
}

/** A thread's first message: where to post its tasks' events, which cannot wait for a task to end. */
export interface Greeting {
  readonly events: MessagePort;
}

export type ThreadRequest = Greeting | ThreadTask | Tidying | Shedding | Helping;

/** Between tasks: compress the run that another thread's task is spilling. */
export interface Helping {
  readonly helps: true;
}

/** Between tasks: give the memory that was kept for the next one back to the system. */
export interface Shedding {
  readonly sheds: true;
}

/** Between tasks: let go of the live objects of these datasets, and of blocks that were evicted. */
export interface Tidying {
  readonly removed: readonly number[];
}

/** One thread's view of the executor's ledger and blocks. */
export function openStore({ spec, ledger, store }: ThreadSetup): MemoryStore {
  return new MemoryStore(store, new SharedLedger(spec.layout, ledger), new DiskStore(spec.folder));
}
