import { MessageChannel } from "node:worker_threads";
import { MiB } from "../common/units.js";
import { Bytes } from "../data/bytes.js";

const closedPort = new MessageChannel().port1;
closedPort.close();

/**
 * The real memory behind one thread's sorters. Fresh memory costs a page fault for every 4 KiB, so buffers are
 * reused; what does not fit under `limit` goes back to the system at once, without waiting for a collection.
 */
export class BufferPool {
  static readonly SEGMENT_BYTES = MiB;
  private readonly segments: Bytes[] = [];
  private readonly large: Bytes[] = [];
  idleBytes = 0;
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** At least `length` bytes, with whatever contents they had. */
  take(length: number): Bytes {
    const found = length <= BufferPool.SEGMENT_BYTES ? this.segments.pop() : this.takeLarge(length);
    this.idleBytes -= found?.length ?? 0;
    return found ?? Bytes.allocate(Math.ceil(length / MiB) * MiB || MiB);
  }

  give(bytes: Bytes): void {
    if (this.idleBytes + bytes.length > this.limit) {
      closedPort.postMessage(undefined, [bytes.buffer as ArrayBuffer]);
      return;
    }
    this.idleBytes += bytes.length;
    (bytes.length === BufferPool.SEGMENT_BYTES ? this.segments : this.large).push(bytes);
  }

  private takeLarge(length: number): Bytes | undefined {
    const index = this.large.findIndex((bytes) => bytes.length >= length && bytes.length <= 2 * length);
    return index < 0 ? undefined : this.large.splice(index, 1)[0];
  }
}
