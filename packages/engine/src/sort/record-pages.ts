import { BATCH_BYTES } from "../data/batch.js";
import { type ByteSink, type Bytes, copyWords, NO_BYTES } from "../data/bytes.js";
import { LENGTH_BYTES, type Rows } from "../data/rows.js";
import { BufferPool } from "../memory/buffer-pool.js";
import type { KeyOrder } from "./key-order.js";
import type { RowCursor } from "./merge.js";
import { ENTRY_WORDS, type Sortable, sortEntries } from "./prefix-sort.js";
import { lengthOf, type RowOrder } from "./row-order.js";

/** An address is a segment's number and, in these low bits, the word at which a record starts. */
const WORD_BITS = Math.log2(BufferPool.SEGMENT_BYTES / 4);
const WORD_MASK = (1 << WORD_BITS) - 1;
const MAX_SEGMENTS = 2 ** (32 - WORD_BITS);
/** Keeps the sort's entries within one buffer. */
const MAX_RECORDS = 2 ** 27;

function rowOf(address: number): number {
  return ((address & WORD_MASK) << 2) + LENGTH_BYTES;
}

/**
 * The rows that a sorter holds in memory. The ledger grants Spark's pages of up to 64 MiB; the real memory comes in
 * 1 MiB segments as rows arrive, so a small task never touches the page that it was granted.
 */
export class RecordPages implements Sortable {
  readonly keys: readonly KeyOrder[];
  count = 0;
  private readonly segments: Bytes[] = [];
  private filled: number[] = [];
  private entries: Bytes | undefined;
  private readonly order: RowOrder;
  private readonly buffers: BufferPool;

  constructor(order: RowOrder, buffers: BufferPool) {
    this.keys = order.keys;
    this.order = order;
    this.buffers = buffers;
  }

  /** Whether addresses are running out, which takes a share of some 16 GiB. */
  get isFull(): boolean {
    return this.segments.length > MAX_SEGMENTS - 256 || this.count > MAX_RECORDS;
  }

  append({ bytes, starts, lengths }: Rows, from: number, to: number): void {
    const { segments, filled } = this;
    for (let row = from; row < to; ) {
      let size = LENGTH_BYTES + lengths[row];
      if (segments.length === 0 || filled[filled.length - 1] + size > BufferPool.SEGMENT_BYTES) {
        segments.push(this.buffers.take(size));
        filled.push(0);
      }
      // Records that are neighbours in the source move in one copy.
      const last = segments.length - 1;
      const start = starts[row] - LENGTH_BYTES;
      const room = BufferPool.SEGMENT_BYTES - filled[last] - LENGTH_BYTES;
      for (row++; row < to && starts[row] === start + size + LENGTH_BYTES && size + lengths[row] <= room; row++) {
        size += LENGTH_BYTES + lengths[row];
      }
      copyWords(bytes, start, segments[last], filled[last], size);
      filled[last] += size;
    }
    this.count += to - from;
  }

  /** Sorts the records, once, and returns a cursor before the first. */
  sorted(): PagesCursor {
    if (this.entries === undefined && this.count > 0) {
      const size = 4 * ENTRY_WORDS * this.count;
      this.entries = this.buffers.take(size);
      this.listAddresses(this.entries.words);
      const scratch = this.buffers.take(size);
      sortEntries(this, this.entries.words, scratch.words, this.count);
      this.buffers.give(scratch);
    }
    return new PagesCursor(this.segments, (this.entries ?? NO_BYTES).words, this.count);
  }

  /** The thread keeps up to `keep` bytes for the rows to come. */
  free(keep?: number): void {
    // Emptied in place, because cursors share the list and must not keep the memory alive.
    while (this.segments.length > 0) this.buffers.give(this.segments.pop() as Bytes);
    if (this.entries) this.buffers.give(this.entries);
    this.filled = [];
    this.entries = undefined;
    this.count = 0;
    this.buffers.trim(keep);
  }

  loadPrefixes(entries: Int32Array, from: number, to: number, key: KeyOrder, depth: number): void {
    const { order, segments } = this;
    for (let at = from; at < to; at += ENTRY_WORDS) {
      const address = entries[at + 2];
      order.writePrefix(key, segments[address >>> WORD_BITS], rowOf(address), depth, entries, at);
    }
  }

  compare(a: number, b: number): number {
    return this.order.compare(this.segments[a >>> WORD_BITS], rowOf(a), this.segments[b >>> WORD_BITS], rowOf(b));
  }

  private listAddresses(entries: Int32Array): void {
    let at = 0;
    for (const [segment, { words }] of this.segments.entries()) {
      const end = this.filled[segment] >> 2;
      for (let word = 0; word < end; word += 1 + (words[word] >> 2), at += ENTRY_WORDS) {
        entries[at] = entries[at + 1] = 0;
        entries[at + 2] = (segment << WORD_BITS) | word;
      }
    }
  }
}

/** How many rows' lengths are read ahead. */
const LOOKAHEAD = 32;

export class PagesCursor implements RowCursor {
  bytes = NO_BYTES;
  start = 0;
  high = 0;
  low = 0;
  /** The rows after the current one. */
  remaining: number;
  private at = -ENTRY_WORDS;
  private touched = 0;
  private readonly segments: readonly Bytes[];
  private readonly entries: Int32Array;

  constructor(segments: readonly Bytes[], entries: Int32Array, count: number) {
    this.segments = segments;
    this.entries = entries;
    this.remaining = count;
  }

  next(): boolean {
    if (this.remaining === 0) return false;
    const { entries } = this;
    const at = this.at + ENTRY_WORDS;
    if (this.remaining % LOOKAHEAD === 0) this.prefetch(at);
    this.at = at;
    this.remaining--;
    this.high = entries[at];
    this.low = entries[at + 1];
    this.bytes = this.segments[entries[at + 2] >>> WORD_BITS];
    this.start = rowOf(entries[at + 2]);
    return true;
  }

  /** Appends the next rows until there are `limit` or a batch's worth of bytes: `next` and a copy, at a third of the cost. */
  copyNext(limit: number, sink: ByteSink, rows: Rows): void {
    const { entries, segments } = this;
    const { starts, lengths } = rows;
    const first = rows.count;
    const most = Math.min(limit, first + this.remaining);
    const firstAddress = this.at + ENTRY_WORDS + 2;
    // Reading all the lengths first lets the cache misses overlap, and leaves the rows in the cache for the copy.
    let count = first;
    let size = sink.size;
    for (let at = firstAddress; count < most && size < BATCH_BYTES; count++, at += ENTRY_WORDS) {
      starts[count] = size + LENGTH_BYTES;
      lengths[count] = segments[entries[at] >>> WORD_BITS].words[entries[at] & WORD_MASK];
      size += LENGTH_BYTES + lengths[count];
    }
    if (count === first) return;
    sink.reserve(size - sink.size);
    const { bytes: target } = sink;
    for (let row = first, at = firstAddress; row < count; ) {
      const address = entries[at];
      const to = starts[row] - LENGTH_BYTES;
      let length = 0;
      // Rows that were already in order are still neighbours, and move together.
      do {
        length += LENGTH_BYTES + lengths[row++];
        at += ENTRY_WORDS;
      } while (row < count && entries[at] === address + (length >> 2) && (entries[at] ^ address) >>> WORD_BITS === 0);
      copyWords(segments[address >>> WORD_BITS], (address & WORD_MASK) << 2, target, to, length);
    }
    rows.count = count;
    this.at += (count - first - 1) * ENTRY_WORDS;
    this.remaining -= count - first - 1;
    this.next();
  }

  /** Sorted rows lie all over memory. Loads that do not depend on each other let the cache misses overlap. */
  private prefetch(from: number): void {
    const { entries, segments } = this;
    let { touched } = this;
    for (let at = from + 2; at < from + LOOKAHEAD * ENTRY_WORDS; at += ENTRY_WORDS) {
      touched ^= lengthOf(segments[entries[at] >>> WORD_BITS], rowOf(entries[at]));
    }
    this.touched = touched;
  }
}
