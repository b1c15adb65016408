import { KiB } from "../core/common/units.js";
import type { MemoryState, Shortfall, WaitEvent } from "../core/events/memory-events.js";
import type { MemoryLayout } from "./layout.js";
import { type Evict, grantStorage, offerExecution, type Pools } from "./pools.js";

/** Each mode has a pair of pools of its own, under the same rules. */
export const ON_HEAP = 0;
export const OFF_HEAP = 1;
export type MemoryMode = typeof ON_HEAP | typeof OFF_HEAP;
export const MODES = [ON_HEAP, OFF_HEAP] as const;

export interface Grant extends Shortfall {
  readonly wait?: Pick<WaitEvent, "floorShare" | "activeTasks" | "waitedMs" | "state">;
  /** For a request that was cut short. */
  readonly state?: MemoryState;
}

/**
 * Spark broadcasts each stage's code, so its storage is never quite empty. Pages and arrays are powers of two, and in a
 * region that is a round number these few bytes decide whether the last one fits.
 */
const TASK_CODE_BYTES = 32 * KiB;

/** Pools whose changing numbers live in a buffer, which threads can share. */
class SharedPools implements Pools {
  static readonly CELLS = 3;

  constructor(
    readonly unified: number,
    readonly storageRegion: number,
    readonly standing: number,
    private readonly cells: Float64Array,
  ) {}

  // Kept as the distance from where the border starts, so that fresh memory is already a valid ledger.
  get executionPool(): number {
    return this.unified - this.storageRegion + this.cells[0];
  }
  set executionPool(bytes: number) {
    this.cells[0] = bytes - (this.unified - this.storageRegion);
  }
  get executionUsed(): number {
    return this.cells[1];
  }
  set executionUsed(bytes: number) {
    this.cells[1] = bytes;
  }
  get storageUsed(): number {
    return this.cells[2];
  }
  set storageUsed(bytes: number) {
    this.cells[2] = bytes;
  }
}

/** For each slot: `held` and `active` in two modes, and `untracked`. */
const CELLS_PER_SLOT = 5;

/** How tasks take turns at the ledger. It is all that the ledger knows of threads. */
export interface Monitor {
  locked<Result>(work: () => Result): Result;
  /** Lets others at the ledger until one of them announces a change. It throws if the slot's task is cancelled. */
  awaitChange(slot: number): void;
  announce(): void;
}

/**
 * One executor's accounts: Spark's UnifiedMemoryManager, with its ExecutionMemoryPool's table of tasks. The rules are in
 * `pools.ts`. Where Spark knows a task by its id, here it has a slot, numbered below the executor's cores.
 */
export class Ledger {
  readonly pools: readonly Pools[];
  /** Execution bytes, by mode and slot. */
  readonly held: readonly Float64Array[];
  /** The heap that each slot's task uses without asking, as Spark's tasks do. */
  readonly untracked: Float64Array;
  /** Which tasks count towards N: those that have asked, and have not since released everything. */
  private readonly active: readonly Float64Array[];

  static bytesFor({ cores }: MemoryLayout): number {
    return 8 * (2 * SharedPools.CELLS + CELLS_PER_SLOT * cores);
  }

  constructor(
    readonly layout: MemoryLayout,
    buffer: ArrayBufferLike,
    readonly monitor: Monitor,
  ) {
    let offset = 0;
    const cells = (count: number): Float64Array => {
      offset += 8 * count;
      return new Float64Array(buffer, offset - 8 * count, count);
    };
    this.pools = [
      new SharedPools(layout.unified, layout.storageRegion, TASK_CODE_BYTES, cells(SharedPools.CELLS)),
      new SharedPools(layout.offHeap, layout.offHeapStorageRegion, 0, cells(SharedPools.CELLS)),
    ];
    this.held = MODES.map(() => cells(layout.cores));
    this.active = MODES.map(() => cells(layout.cores));
    this.untracked = cells(layout.cores);
  }

  /**
   * Grants up to `bytes`. A task that would be left below its 1/2N share sleeps until others release memory. `look` is
   * called as a request falls short, before any other task can change what it sees.
   */
  acquireExecution(slot: number, mode: MemoryMode, bytes: number, evict: Evict, look?: () => MemoryState): Grant {
    return this.monitor.locked(() => {
      const pools = this.pools[mode];
      const held = this.held[mode][slot];
      if (this.active[mode][slot] === 0) this.monitor.announce();
      this.active[mode][slot] = 1;
      let wait: Grant["wait"];
      for (;;) {
        const activeTasks = this.activeTasks(mode);
        const { grant, cap, floorShare, mustWait } = offerExecution(pools, bytes, held, activeTasks, evict);
        const state = grant < bytes ? look?.() : undefined;
        if (!mustWait) {
          this.held[mode][slot] += grant;
          pools.executionUsed += grant;
          const limit = held + grant >= cap ? "cap" : "pool";
          const { storageUsed } = pools;
          return { requested: bytes, granted: grant, held, cap, activeTasks, storageUsed, limit, wait, state };
        }
        const since = performance.now() - (wait?.waitedMs ?? 0);
        this.monitor.awaitChange(slot);
        wait = { floorShare, activeTasks, state, ...wait, waitedMs: performance.now() - since };
      }
    });
  }

  activeTasks(mode: MemoryMode): number {
    return this.active[mode].reduce((count, flag) => count + flag, 0);
  }

  releaseExecution(slot: number, mode: MemoryMode, bytes: number): void {
    this.monitor.locked(() => {
      this.held[mode][slot] -= bytes;
      this.pools[mode].executionUsed -= bytes;
      if (this.held[mode][slot] === 0) this.active[mode][slot] = 0;
      this.monitor.announce();
    });
  }

  acquireStorage(mode: MemoryMode, bytes: number, evict: Evict): boolean {
    return this.monitor.locked(() => grantStorage(this.pools[mode], bytes, evict));
  }

  releaseStorage(mode: MemoryMode, bytes: number): void {
    this.monitor.locked(() => {
      this.pools[mode].storageUsed -= bytes;
      this.monitor.announce();
    });
  }

  /** Clears a slot for its next task. */
  vacate(slot: number): void {
    this.monitor.locked(() => {
      for (const mode of MODES) this.releaseExecution(slot, mode, this.held[mode][slot]);
      this.untracked[slot] = 0;
    });
  }
}
