import { MiB } from "../core/common/units.js";
import type { BufferPool } from "./buffer-pool.js";

/** A smaller table grows by doubling, as any array does. */
const LEAST_BYTES = 8 * MiB;

/**
 * Keeps the real memory of a hash table near its grant.
 *
 * An array that doubles leaves its old copies behind, and so takes up to three times its contents. But memory that was
 * never written costs nothing. So a table that turns out to be large is given, in one step, room for all that it could
 * be granted, and is not copied again.
 */
export class Headroom {
  private room = LEAST_BYTES;
  private bytes = 0;

  /** `ceiling` says how large a table of this size may become. The thread's `pool` makes way for it. */
  constructor(
    private readonly ceiling: (bytes: number) => number,
    private readonly pool?: BufferPool,
  ) {}

  /** Takes the table's size after each batch, and calls `enlarge` when it should have so many times the room. */
  follow(bytes: number, enlarge: (times: number) => void): void {
    this.bytes = bytes;
    if (bytes >= LEAST_BYTES) this.pool?.makeWay(bytes);
    if (bytes < this.room) return;
    this.room = Math.max(1.25 * bytes, this.ceiling(bytes));
    enlarge(this.room / bytes);
  }

  /** Nothing points at the table any more. */
  drop(): void {
    this.pool?.discard(this.bytes);
    this.room = LEAST_BYTES;
    this.bytes = 0;
  }
}
