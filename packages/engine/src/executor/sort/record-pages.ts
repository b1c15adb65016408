import { BATCH_BYTES } from "../../core/data/batch.js";
import { Bytes, copyBytes, NO_BYTES } from "../../core/data/bytes.js";
import { LENGTH_BYTES, type Rows } from "../../core/data/rows.js";
import { touched } from "../../core/data/vector.js";
import { BufferPool } from "../../memory/real/buffer-pool.js";
import type { KeyOrder } from "./key-order.js";
import { ENTRY_WORDS, radixSort, type Sortable, sortTies, tieEnd } from "./prefix-sort.js";
import type { RowOrder } from "./row-order.js";

/** An address is a segment's number and, in these low bits, the word at which a record starts. */
export const WORD_BITS = Math.log2(BufferPool.SEGMENT_BYTES / 4) | 0;
const WORD_MASK = (1 << WORD_BITS) - 1;
const { SEGMENT_BYTES } = BufferPool;
const MAX_SEGMENTS = 2 ** (32 - WORD_BITS);
/** Keeps the sort's entries within one buffer. */
const MAX_RECORDS = 2 ** 27;
const ENTRY_BYTES = 4 * ENTRY_WORDS;
/** The entries, in words, whose rows are brought into the processor's cache together. */
const LOOKAHEAD = 64 * ENTRY_WORDS;
const CACHE_LINE_WORDS = 16;
/** The processor notices by itself that a longer row is being read. */
const MOST_TOUCHED_WORDS = 8 * CACHE_LINE_WORDS;
const lengthsAhead = new Int32Array(LOOKAHEAD);

/** Where in its segment the row of this address starts. */
export function rowOf(address: number): number {
  return ((address & WORD_MASK) << 2) + LENGTH_BYTES;
}

/**
 * The rows that a sorter holds in memory, with an entry for each. The ledger grants Spark's pages of up to 64 MiB; the
 * real memory comes in 1 MiB segments as rows arrive, so a small task never touches the page that it was granted.
 *
 * A row that has left the processor's cache is costly to reach, so it is reached once. Its prefix is taken when it
 * arrives, and its ties are settled just before it leaves.
 */
export class RecordPages implements Sortable {
  readonly keys: readonly KeyOrder[];
  readonly segments: Bytes[] = [];
  count = 0;
  entries = NO_BYTES;
  private scratch = NO_BYTES;
  /** Each segment's `words`, one load nearer. */
  private readonly segmentWords: Int32Array[] = [];
  private filled: number[] = [];

  constructor(
    private readonly order: RowOrder,
    private readonly buffers: BufferPool,
  ) {
    this.keys = order.keys;
  }

  /** Whether addresses are running out, which takes a share of some 16 GiB. */
  get isFull(): boolean {
    return this.segments.length > MAX_SEGMENTS - 256 || this.count > MAX_RECORDS;
  }

  append(rows: Rows, from: number, to: number): void {
    const { segments, filled } = this;
    const { bytes, starts, lengths } = rows;
    const entries = this.entriesFor(this.count + to - from);
    let entry = ENTRY_WORDS * this.count;
    this.writePrefixes(rows, from, to, entries, entry);
    for (let row = from; row < to; ) {
      if (segments.length === 0 || filled[filled.length - 1] + LENGTH_BYTES + lengths[row] > SEGMENT_BYTES) {
        segments.push(this.buffers.takeForRows(LENGTH_BYTES + lengths[row]));
        this.segmentWords.push(segments[segments.length - 1].words);
        filled.push(0);
      }
      // Records that are neighbours in the source move in one copy.
      const last = segments.length - 1;
      const first = filled[last];
      const shift = starts[row] - LENGTH_BYTES - first;
      let end = first;
      do {
        entries[entry + 2] = (last << WORD_BITS) | (end >> 2);
        entry += ENTRY_WORDS;
        end += LENGTH_BYTES + lengths[row++];
      } while (
        row < to &&
        starts[row] === shift + end + LENGTH_BYTES &&
        end + LENGTH_BYTES + lengths[row] <= SEGMENT_BYTES
      );
      copyBytes(bytes, shift + first, segments[last], first, end - first);
      filled[last] = end;
    }
    this.count += to - from;
  }

  /** Puts the entries in the order of their prefixes. `settle` does the rest. */
  sort(): void {
    if (this.count === 0 || this.keys.length === 0) return;
    this.scratch = this.buffers.take(ENTRY_BYTES * this.count);
    radixSort(this.entries.words, this.scratch.words, 0, ENTRY_WORDS * this.count, 0);
  }

  /** Puts entries from `from` in their final order, up to `to` and the end of a tie there, which it returns. */
  settle(from: number, to: number): number {
    const { words } = this.entries;
    const total = ENTRY_WORDS * this.count;
    if (this.keys.length === 0) return total;
    const end = tieEnd(words, to - ENTRY_WORDS, total);
    sortTies(this, words, this.scratch.words, from, end, 0, 0);
    return end;
  }

  /**
   * Brings the rows of the next few entries into the processor's cache, and returns their end. Sorted rows lie all over
   * memory, and in short loops whose loads do not depend on each other the cache misses overlap.
   */
  touch(from: number, to: number): number {
    const { segmentWords } = this;
    const entries = this.entries.words;
    const end = Math.min(to, from + LOOKAHEAD);
    for (let at = from + 2; at < end; at += ENTRY_WORDS) {
      lengthsAhead[at - from] = segmentWords[entries[at] >>> WORD_BITS][entries[at] & WORD_MASK];
    }
    let loaded = 0;
    for (let at = from + 2; at < end; at += ENTRY_WORDS) {
      const words = segmentWords[entries[at] >>> WORD_BITS];
      const first = entries[at] & WORD_MASK;
      const last = first + Math.min(MOST_TOUCHED_WORDS, lengthsAhead[at - from] >> 2);
      for (let word = last; word > first; word -= CACHE_LINE_WORDS) loaded ^= words[word];
    }
    touched[0] = loaded;
    return end;
  }

  /** The records as they were appended, a batch's worth at a time. */
  *inArrivalOrder(): Generator<Bytes, void, void> {
    for (const [segment, { buffer, offset, words }] of this.segments.entries()) {
      for (let start = 0, end = 0; start < this.filled[segment]; start = end) {
        const limit = Math.min(this.filled[segment], start + BATCH_BYTES);
        while (end < limit) end += LENGTH_BYTES + words[end >> 2];
        yield new Bytes(buffer, offset + start, end - start);
      }
    }
  }

  /** The thread keeps up to `keep` bytes for the rows to come. */
  free(keep?: number): void {
    for (const bytes of [...this.segments.splice(0).reverse(), this.entries, this.scratch]) this.buffers.give(bytes);
    this.segmentWords.length = 0;
    this.filled = [];
    this.entries = this.scratch = NO_BYTES;
    this.count = 0;
    this.buffers.trim(keep);
  }

  loadPrefixes(entries: Int32Array, from: number, to: number, key: KeyOrder, depth: number): void {
    const { order, segments } = this;
    for (let at = from; at < to; ) {
      // The rows of a short tie have just been fetched.
      for (const end = to - from > LOOKAHEAD ? this.touch(at, to) : to; at < end; at += ENTRY_WORDS) {
        const address = entries[at + 2];
        order.writePrefix(key, segments[address >>> WORD_BITS], rowOf(address), depth, entries, at);
      }
    }
  }

  compare(a: number, b: number): number {
    return this.order.compare(this.segments[a >>> WORD_BITS], rowOf(a), this.segments[b >>> WORD_BITS], rowOf(b));
  }

  private entriesFor(count: number): Int32Array {
    if (ENTRY_BYTES * count > this.entries.length) {
      const grown = this.buffers.take(ENTRY_BYTES * (count + Math.min(count, MAX_RECORDS / 4)));
      copyBytes(this.entries, 0, grown, 0, ENTRY_BYTES * this.count);
      this.buffers.give(this.entries);
      this.entries = grown;
    }
    return this.entries.words;
  }

  private writePrefixes({ bytes, starts }: Rows, from: number, to: number, entries: Int32Array, first: number): void {
    const { order } = this;
    const [key] = this.keys;
    if (!key) entries.fill(0, first, first + ENTRY_WORDS * (to - from));
    else
      for (let row = from, at = first; row < to; row++, at += ENTRY_WORDS)
        order.writePrefix(key, bytes, starts[row], 0, entries, at);
  }
}
