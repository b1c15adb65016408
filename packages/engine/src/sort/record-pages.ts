import { BATCH_BYTES } from "../data/batch.js";
import { type ByteSink, Bytes, copyWords, NO_BYTES } from "../data/bytes.js";
import { LENGTH_BYTES, type Rows } from "../data/rows.js";
import { BufferPool } from "../memory/buffer-pool.js";
import type { KeyOrder } from "./key-order.js";
import type { RowCursor } from "./merge.js";
import { ENTRY_WORDS, type Sortable, sortEntries } from "./prefix-sort.js";
import type { RowOrder } from "./row-order.js";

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
  /** Each segment's `words`, one load nearer. */
  private readonly segmentWords: Int32Array[] = [];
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
        this.segmentWords.push(segments[segments.length - 1].words);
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

  /** Sorts the records and returns a cursor before the first. */
  sorted(): PagesCursor {
    if (this.count > 0) {
      const size = 4 * ENTRY_WORDS * this.count;
      this.entries = this.buffers.take(size);
      this.listAddresses(this.entries.words);
      const scratch = this.buffers.take(size);
      sortEntries(this, this.entries.words, scratch.words, this.count);
      this.buffers.give(scratch);
    }
    return new PagesCursor(this.segments, this.segmentWords, (this.entries ?? NO_BYTES).words, this.count);
  }

  /** The records as they were appended, a batch's worth at a time. */
  *inArrivalOrder(): Generator<Bytes, void, void> {
    for (const [segment, { buffer, words }] of this.segments.entries()) {
      for (let start = 0, end = 0; start < this.filled[segment]; start = end) {
        const limit = Math.min(this.filled[segment], start + BATCH_BYTES);
        while (end < limit) end += LENGTH_BYTES + words[end >> 2];
        yield new Bytes(buffer, start, end - start);
      }
    }
  }

  /** The thread keeps up to `keep` bytes for the rows to come. */
  free(keep?: number): void {
    // Emptied in place, because cursors share the list and must not keep the memory alive.
    while (this.segments.length > 0) this.buffers.give(this.segments.pop() as Bytes);
    if (this.entries) this.buffers.give(this.entries);
    this.segmentWords.length = 0;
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
const LOOKAHEAD = 64;
const unusedLengths = new Int32Array(LOOKAHEAD);

export class PagesCursor implements RowCursor {
  bytes = NO_BYTES;
  start = 0;
  high = 0;
  low = 0;
  /** The rows after the current one. */
  remaining: number;
  private at = -ENTRY_WORDS;
  private readonly segments: readonly Bytes[];
  private readonly segmentWords: readonly Int32Array[];
  private readonly entries: Int32Array;

  constructor(segments: readonly Bytes[], segmentWords: readonly Int32Array[], entries: Int32Array, count: number) {
    this.segments = segments;
    this.segmentWords = segmentWords;
    this.entries = entries;
    this.remaining = count;
  }

  next(): boolean {
    if (this.remaining === 0) return false;
    const at = this.at + ENTRY_WORDS;
    if (this.remaining-- % LOOKAHEAD === 0) this.prefetch(at, unusedLengths, 0, LOOKAHEAD);
    this.moveTo(at);
    return true;
  }

  /** Appends the next rows until there are `limit` or a batch's worth of bytes: `next` and a copy, at a third of the cost. */
  copyNext(limit: number, sink: ByteSink, rows: Rows): void {
    const { starts, lengths } = rows;
    while (rows.count < limit && this.remaining > 0 && sink.size < BATCH_BYTES) {
      const first = rows.count;
      const from = this.at + ENTRY_WORDS;
      const most = first + Math.min(limit - first, this.remaining, LOOKAHEAD);
      this.prefetch(from, lengths, first, most);
      let size = sink.size;
      let count = first;
      for (; count < most && size < BATCH_BYTES; size += LENGTH_BYTES + lengths[count++])
        starts[count] = size + LENGTH_BYTES;
      sink.reserve(size - sink.size);
      rows.count = count;
      this.copyRows(from, rows, first, sink.bytes);
      this.remaining -= count - first;
      this.moveTo(from + (count - first - 1) * ENTRY_WORDS);
    }
  }

  private moveTo(at: number): void {
    const { entries } = this;
    this.at = at;
    this.high = entries[at];
    this.low = entries[at + 1];
    this.bytes = this.segments[entries[at + 2] >>> WORD_BITS];
    this.start = rowOf(entries[at + 2]);
  }

  private copyRows(from: number, { starts, lengths, count }: Rows, first: number, target: Bytes): void {
    const { entries, segments } = this;
    for (let row = first, at = from + 2; row < count; ) {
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
  }

  /**
   * Reads the coming rows' lengths, and touches their ends. Sorted rows lie all over memory, and in short loops whose
   * loads do not depend on each other the cache misses overlap.
   */
  private prefetch(from: number, lengths: Int32Array, first: number, end: number): void {
    const { entries, segmentWords } = this;
    for (let row = first, at = from + 2; row < end; row++, at += ENTRY_WORDS) {
      lengths[row] = segmentWords[entries[at] >>> WORD_BITS][entries[at] & WORD_MASK];
    }
    let touched = 0;
    for (let row = first, at = from + 2; row < end; row++, at += ENTRY_WORDS) {
      touched ^= segmentWords[entries[at] >>> WORD_BITS][(entries[at] & WORD_MASK) + (lengths[row] >> 2)];
    }
    unusedLengths[0] = touched; // Kept, so that the compiler keeps the loads.
  }
}
