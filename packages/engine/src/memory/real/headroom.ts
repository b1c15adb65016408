import { MiB } from "../../core/common/units.js";
import { type Allocate, MAX_BYTES, shareable, zeroed } from "../../core/data/bytes.js";
import type { BufferPool } from "./buffer-pool.js";
import type { Room } from "./rooms.js";

/** A smaller table grows by doubling, as any array does. */
const LEAST_BYTES = 8 * MiB;
/** Enough to show how its bytes divide among its arrays. */
const LEAST_BYTES_FOR_SPARE = MiB;
/** The C library gives a freed block back to the system only from this size on. It keeps smaller ones. */
const RETURNABLE_BYTES = 32 * MiB;

type Enlarge = (times: number, allocate: Allocate) => void;

/**
 * Keeps the real memory of a hash table near its grant.
 *
 * An array that doubles leaves its old copies behind, and so takes up to three times its contents. But memory that was
 * never written costs nothing. So a table that turns out to be large is given, in one step, room for all that it could
 * be granted, and is not copied again. The thread's next table of the same columns moves into the same room.
 */
export class Headroom {
  private limit = LEAST_BYTES;
  private room: Room | undefined;

  /**
   * `ceiling` says how large a table of this size may become. Without a thread's `pool`, the room is in memory that all
   * threads can read.
   */
  constructor(
    private readonly columns: string,
    private readonly ceiling: (bytes: number) => number,
    private readonly pool?: BufferPool,
  ) {}

  /** Takes the table's size after each batch, and calls `enlarge` when it should have so many times the room. */
  follow(bytes: number, enlarge: Enlarge): void {
    const hasSpare = !this.room && bytes >= LEAST_BYTES_FOR_SPARE && this.pool?.rooms.hasSpareFor(this.columns);
    if (hasSpare || bytes >= this.limit) this.move(bytes, enlarge);
    if (!this.room) return;
    this.room.bytes = Math.max(this.room.bytes, bytes);
    this.pool?.makeWay(this.room.bytes);
  }

  /** Nothing reads the table any more. */
  vacate(): void {
    if (this.room) this.pool?.rooms.give(this.room);
    this.room = undefined;
    this.limit = LEAST_BYTES;
  }

  private move(bytes: number, enlarge: Enlarge): void {
    const { pool, room: outgrown } = this;
    const wanted = Math.max(2 * bytes, this.ceiling(bytes));
    const taken = pool?.rooms.take(this.columns, wanted, pool.fairShare);
    this.room = taken?.room;
    this.limit = this.room?.limit ?? wanted;
    enlarge(this.limit / bytes, taken ? allocator(taken.room.buffers, taken.spare) : shareable);
    pool?.rooms.noteMove(2 * bytes, outgrown);
  }
}

/** The next table's arrays come in the same order, and may be a little longer. */
function allocator(taken: ArrayBufferLike[], spare: ArrayBufferLike[]): Allocate {
  return (length) => {
    if (length < 2 * MiB) return zeroed(length);
    const next = spare.shift();
    const size = Math.min(MAX_BYTES, Math.max(RETURNABLE_BYTES, 8 * Math.ceil(length / 6)));
    const buffer = next && next.byteLength >= length ? next : zeroed(Math.max(length, size));
    taken.push(buffer);
    return buffer;
  };
}
