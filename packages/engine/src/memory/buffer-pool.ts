import { collectGarbage } from "../core/common/collect-garbage.js";
import { MiB } from "../core/common/units.js";
import { Bytes } from "../core/data/bytes.js";

/** Less than this is not worth a collection. */
const LEAST_TO_TRIM = 16 * MiB;

/** The real memory behind one thread's sorters. Fresh memory costs a page fault for every 4 KiB, so it is reused. */
export class BufferPool {
  static readonly SEGMENT_BYTES = MiB;
  idleBytes = 0;
  /** Memory from outside the pool that waits for the collector. */
  private garbageBytes = 0;
  private readonly segments: Bytes[] = [];
  private readonly large: Bytes[] = [];

  /** `fairShare` is what the thread may keep between sorts: its part of the executor's memory. */
  constructor(private readonly fairShare: number) {}

  /** At least `length` bytes, with whatever contents they had. */
  take(length: number): Bytes {
    const found = length <= BufferPool.SEGMENT_BYTES ? this.segments.pop() : this.takeLarge(length);
    this.idleBytes -= found?.length ?? 0;
    if (!found) this.trim();
    return found ?? Bytes.allocate(Math.ceil(length / MiB) * MiB || MiB);
  }

  give(bytes: Bytes): void {
    if (bytes.length === 0) return;
    this.idleBytes += bytes.length;
    (bytes.length === BufferPool.SEGMENT_BYTES ? this.segments : this.large).push(bytes);
  }

  /**
   * Gives idle memory beyond `keep` back to the system, now. Detaching the buffers would do that without a collection,
   * but once a thread has detached one, V8 adds a check to its every typed array access, which costs a sixth.
   */
  trim(keep = this.fairShare): void {
    if (this.garbageBytes + Math.max(0, this.idleBytes - keep) < LEAST_TO_TRIM) return;
    while (this.idleBytes > keep) this.idleBytes -= (this.large.pop() ?? this.segments.pop())?.length ?? 0;
    this.garbageBytes = 0;
    collectGarbage();
  }

  /** The thread holds this much outside the pool, which may keep only the rest of its share. */
  makeWay(bytes: number): void {
    this.trim(Math.max(0, this.fairShare - bytes));
  }

  /** The thread has let go of this much outside the pool. It is collected before more is taken. */
  discard(bytes: number): void {
    this.garbageBytes += bytes;
  }

  private takeLarge(length: number): Bytes | undefined {
    const index = this.large.findIndex((bytes) => bytes.length >= length && bytes.length <= 2 * length);
    return index < 0 ? undefined : this.large.splice(index, 1)[0];
  }
}
