import type { Settings } from "../../core/config/settings.js";
import type { Journal } from "../../core/events/journal.js";
import type { StorageLevel } from "../../core/plan/storage-level.js";
import type { Ledger, MemoryMode } from "../ledger.js";
import { type BlockId, blockName } from "./block-table.js";
import { modeOf } from "./eviction.js";

export interface StoredBlock extends BlockId {
  readonly level: StorageLevel;
}

/** Where storage memory is had, at the cost of other blocks if need be. */
export interface StorageAccount {
  readonly ledger: Ledger;
  reserve(id: BlockId, mode: MemoryMode, bytes: number, journal: Journal): boolean;
}

/**
 * The reservation for a block whose size is not known until its last element has come. It stays ahead of that size.
 * The operators that make the elements run meanwhile, so their execution memory competes with it. Spark calls this
 * unroll memory, and keeps it in its MemoryStore.
 */
export class Unrolling {
  /** The block's size when it was last looked at. */
  size = 0;
  reserved = 0;
  private requested = 0;
  private elements = 0;

  /** `onChange` hears of each change to what is reserved. */
  constructor(
    private readonly block: StoredBlock,
    private readonly store: StorageAccount,
    private readonly settings: Settings,
    private readonly journal: Journal,
    private readonly onChange?: (bytes: number) => void,
  ) {}

  /** Like `grow` and `finish`, it returns whether the block still fits. */
  begin(): boolean {
    return this.reserve(this.settings["spark.storage.unrollMemoryThreshold"]);
  }

  /** Call it after each element. It asks for the size only now and then. */
  grow(sizeSoFar: () => number): boolean {
    const { settings } = this;
    if (this.elements++ % settings["spark.storage.unrollMemoryCheckPeriod"] !== 0) return true;
    this.size = sizeSoFar();
    if (this.size < this.reserved) return true;
    return this.reserve(Math.floor(this.size * settings["spark.storage.unrollMemoryGrowthFactor"] - this.reserved));
  }

  /** Makes the reservation exactly the block's size. */
  finish(size: number): boolean {
    this.size = size;
    if (size > this.reserved) return this.reserve(size - this.reserved);
    this.release(this.reserved - size);
    return true;
  }

  /** The block is stored, and the memory is now its own. */
  handOver(): void {
    this.onChange?.(-this.reserved);
    this.reserved = 0;
  }

  release(bytes = this.reserved): void {
    this.store.ledger.releaseStorage(modeOf(this.block.level), bytes);
    this.reserved -= bytes;
    this.onChange?.(-bytes);
  }

  recordMisfit(computed = this.size): void {
    const { block, requested } = this;
    const { pools, monitor } = this.store.ledger;
    monitor.locked(() => {
      const { storageUsed, executionUsed, unified } = pools[modeOf(block.level)];
      const numbers = { computed, requested, storageUsed, executionUsed, unified, toDisk: block.level.useDisk };
      this.journal.record({ Event: "spillway.BlockDidNotFit", blockId: blockName(block), ...numbers });
    });
  }

  private reserve(bytes: number): boolean {
    this.requested = bytes;
    if (!this.store.reserve(this.block, modeOf(this.block.level), bytes, this.journal)) return false;
    this.reserved += bytes;
    this.onChange?.(bytes);
    return true;
  }
}
