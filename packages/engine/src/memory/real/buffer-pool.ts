import { collectGarbage } from "../../core/common/collect-garbage.js";
import { MiB } from "../../core/common/units.js";
import { Bytes } from "../../core/data/bytes.js";
import { OFF_HEAP, ON_HEAP } from "../ledger.js";
import type { Loan } from "../storage/arena.js";
import type { MemoryStore } from "../storage/memory-store.js";
import { LEAST_TO_COLLECT, Rooms } from "./rooms.js";

/** The real memory behind one thread's sorters. Fresh memory costs a page fault for every 4 KiB, so it is reused. */
export class BufferPool {
  static readonly SEGMENT_BYTES = MiB;
  readonly rooms = new Rooms();
  private idleBytes = 0;
  private lentBytes = 0;
  private readonly segments: Bytes[] = [];
  private readonly large: Bytes[] = [];
  private readonly loans = new Map<Bytes, Loan>();

  constructor(
    private readonly store: MemoryStore,
    private readonly threads: number,
  ) {}

  /** What the thread may keep between sorts: its part of the memory that no block has. */
  get fairShare(): number {
    const { layout, pools } = this.store.ledger;
    const { unified, storageUsed } = pools[layout.offHeap ? OFF_HEAP : ON_HEAP];
    return (unified - storageUsed) / this.threads;
  }

  /** What it holds for later, and the rooms of hash tables, which are far larger than their contents. */
  get keptBytes(): number {
    return this.idleBytes + this.rooms.reservedBytes;
  }

  /** At least `length` bytes, with whatever contents they had. */
  take(length: number): Bytes {
    const found = length <= BufferPool.SEGMENT_BYTES ? this.segments.pop() : this.takeLarge(length);
    this.idleBytes -= found?.length ?? 0;
    if (!found && this.lentBytes > LEAST_TO_COLLECT) this.rooms.dropSpare();
    const bytes = found ?? Bytes.allocate(Math.ceil(length / MiB) * MiB || MiB);
    this.lentBytes += bytes.length;
    return bytes;
  }

  /** The same for a sorter's rows. What evicted blocks have left is used before fresh memory, though it is slower. */
  takeForRows(length: number): Bytes {
    const borrows = this.segments.length === 0 && length <= BufferPool.SEGMENT_BYTES;
    const loan = borrows ? this.store.arena.lend(BufferPool.SEGMENT_BYTES) : undefined;
    if (loan) this.loans.set(loan.bytes, loan);
    return loan?.bytes ?? this.take(length);
  }

  give(bytes: Bytes): void {
    this.loans.get(bytes)?.repay();
    if (this.loans.delete(bytes) || bytes.length === 0) return;
    this.idleBytes += bytes.length;
    this.lentBytes -= bytes.length;
    (bytes.length === BufferPool.SEGMENT_BYTES ? this.segments : this.large).push(bytes);
  }

  /**
   * Gives idle memory beyond `keep` back to the system, now. Detaching the buffers would do that without a collection,
   * but once a thread has detached one, V8 adds a check to its every typed array access, which costs a sixth.
   */
  trim(keep = this.fairShare): void {
    if (this.idleBytes < keep + LEAST_TO_COLLECT) return;
    while (this.idleBytes > keep) this.idleBytes -= (this.large.pop() ?? this.segments.pop())?.length ?? 0;
    collectGarbage();
  }

  /** The thread holds this much outside the pool, which may keep only the rest of its share. */
  makeWay(bytes: number): void {
    this.trim(Math.max(0, this.fairShare - bytes));
  }

  endTask(): void {
    this.lentBytes = 0;
    this.rooms.endTask(this.fairShare);
    this.trim();
  }

  shed(): void {
    this.rooms.dropSpare();
    this.trim(0);
  }

  private takeLarge(length: number): Bytes | undefined {
    const index = this.large.findIndex((bytes) => bytes.length >= length && bytes.length <= 2 * length);
    return index < 0 ? undefined : this.large.splice(index, 1)[0];
  }
}
