import { GiB, KiB, MiB } from "../../core/common/units.js";
import { Bytes } from "../../core/data/bytes.js";
import type { Monitor } from "../ledger.js";
import { type FrameSource, LEAD_BYTES } from "./block-format.js";

const CHUNK_BYTES = 4 * KiB;
/** A thread takes fresh chunks so many at a time. A block then lies in long stretches, which can be lent when it goes. */
const CHUNKS_IN_STRETCH = 256;
const GROWTH_BYTES = 16 * MiB;
/** A buffer that can grow ends at 4 GiB, so the arena is a row of them. */
const SLAB_BYTES = GiB;
/** Chunks are numbered from 1, so that fresh memory reads as "none". */
const NONE = 0;
/** In place of the link, for a chunk that has been used and is free again. */
const FREE = -1;
const [LAST_TAKEN, LAST_LENT, FREE_COUNT, HIGH_WATER, LINKS] = [0, 1, 2, 3, 4];

export interface ArenaBuffers {
  readonly slabs: readonly SharedArrayBuffer[];
  readonly links: SharedArrayBuffer;
}

/** Some bytes in the arena: a linked list of chunks. */
export interface Chain {
  first: number;
  last: number;
  length: number;
}

/** Some of the arena that is put to another use. */
export interface Loan {
  readonly bytes: Bytes;
  repay(): void;
}

export function emptyChain(): Chain {
  return { first: NONE, last: NONE, length: 0 };
}

/** The shared memory that holds an executor's cached blocks, so that any thread can read or evict any of them. */
export class Arena {
  private readonly slabs: readonly SharedArrayBuffer[];
  private readonly cells: Int32Array;
  /** The last chunk that this thread took from its stretch. */
  private lastFresh = NONE;

  /** Only reserves addresses. Memory is taken as chunks are first used. */
  static allocate(bytes: number): ArenaBuffers {
    const length = Math.ceil(bytes / SLAB_BYTES);
    return {
      slabs: Array.from({ length }, () => new SharedArrayBuffer(0, { maxByteLength: SLAB_BYTES })),
      links: new SharedArrayBuffer(4 * (LINKS + 1 + (length * SLAB_BYTES) / CHUNK_BYTES)),
    };
  }

  constructor(
    { slabs, links }: ArenaBuffers,
    private readonly monitor: Monitor,
  ) {
    this.slabs = slabs;
    this.cells = new Int32Array(links);
  }

  /** Returns false, and changes nothing, if the arena is full. */
  append(chain: Chain, bytes: Buffer): boolean {
    const used = (LEAD_BYTES + chain.length) % CHUNK_BYTES;
    const tail = chain.last;
    const needed = chunksFor(chain.length + bytes.length) - chunksFor(chain.length);
    if (!this.monitor.locked(() => this.extend(chain, needed))) return false;
    const start = tail === NONE ? chain.first : used > 0 ? tail : this.next(tail);
    this.walk(start, used, bytes.length, (shared, done) =>
      copyShared(bytes.subarray(done, done + shared.length), shared),
    );
    chain.length += bytes.length;
    return true;
  }

  /** Reads must go forwards. The chain must not be freed meanwhile. */
  source(name: string, { first, length }: Chain): FrameSource {
    let chunk = first;
    let chunkStart = -LEAD_BYTES;
    const read = (into: Buffer, position: number): void => {
      for (; chunkStart + CHUNK_BYTES <= position; chunkStart += CHUNK_BYTES) chunk = this.next(chunk);
      this.walk(chunk, position - chunkStart, into.length, (shared, done) => copyShared(shared, into.subarray(done)));
    };
    return { name, length, inMemory: true, read };
  }

  free({ first, length }: Chain): void {
    this.monitor.locked(() => {
      for (let left = chunksFor(length), chunk = first; left > 0; left--) {
        const next = this.next(chunk);
        this.cells[LINKS + chunk] = FREE;
        chunk = next;
      }
      this.cells[FREE_COUNT] += chunksFor(length);
    });
  }

  /**
   * Lends `length` bytes in one piece, if blocks have left such a gap. Shared memory cannot go back to the system, so
   * this is how execution gets the memory of the blocks that it evicts.
   */
  lend(length: number): Loan | undefined {
    const { cells, monitor } = this;
    const count = length / CHUNK_BYTES;
    return monitor.locked(() => {
      const places = cells[FREE_COUNT] < count ? 0 : Math.floor(cells[HIGH_WATER] / count);
      for (let tried = 0; tried < places; tried++) {
        cells[LAST_LENT] = (cells[LAST_LENT] + 1) % places;
        const address = cells[LAST_LENT] * length;
        const first = LINKS + 1 + address / CHUNK_BYTES;
        const links = cells.subarray(first, first + count);
        if (!links.every((link) => link === FREE)) continue;
        const mark = (link: number, change: number): void => {
          links.fill(link);
          cells[FREE_COUNT] += change;
        };
        mark(NONE, -count);
        const bytes = new Bytes(this.slabs[Math.floor(address / SLAB_BYTES)], address % SLAB_BYTES, length);
        return { bytes, repay: () => monitor.locked(() => mark(FREE, count)) };
      }
      return undefined;
    });
  }

  private next(chunk: number): number {
    return this.cells[LINKS + chunk];
  }

  private extend(chain: Chain, count: number): boolean {
    const { cells, slabs } = this;
    const end = (cells[HIGH_WATER] + Math.max(0, count - cells[FREE_COUNT]) + CHUNKS_IN_STRETCH) * CHUNK_BYTES;
    if (end > slabs.length * SLAB_BYTES) return false;
    for (let at = Math.floor((cells[HIGH_WATER] * CHUNK_BYTES) / SLAB_BYTES); at * SLAB_BYTES < end; at++) {
      const size = Math.min(SLAB_BYTES, Math.ceil(end / GROWTH_BYTES) * GROWTH_BYTES - at * SLAB_BYTES);
      if (size > slabs[at].byteLength) slabs[at].grow(size);
    }
    for (let added = 0; added < count; added++) {
      const chunk = cells[FREE_COUNT] > 0 ? this.takeFree() : this.takeFresh();
      cells[LINKS + chunk] = NONE;
      if (chain.last === NONE) chain.first = chunk;
      else cells[LINKS + chain.last] = chunk;
      chain.last = chunk;
    }
    return true;
  }

  private takeFresh(): number {
    if (this.lastFresh % CHUNKS_IN_STRETCH === 0) {
      this.lastFresh = this.cells[HIGH_WATER];
      this.cells[HIGH_WATER] += CHUNKS_IN_STRETCH;
    }
    return ++this.lastFresh;
  }

  /** The next free chunk after the last that was taken, so that a chain's chunks are mostly neighbours. */
  private takeFree(): number {
    const { cells } = this;
    do cells[LAST_TAKEN] = (cells[LAST_TAKEN] % cells[HIGH_WATER]) + 1;
    while (this.next(cells[LAST_TAKEN]) !== FREE);
    cells[FREE_COUNT]--;
    return cells[LAST_TAKEN];
  }

  /** Visits `length` bytes of a chain in as few pieces as its neighbouring chunks allow. */
  private walk(start: number, skip: number, length: number, visit: (shared: Buffer, done: number) => void): void {
    for (let chunk = start, offset = skip, done = 0; done < length; chunk = this.next(chunk), offset = 0) {
      const address = (chunk - 1) * CHUNK_BYTES + offset;
      const within = address % SLAB_BYTES;
      const most = Math.min(length - done, SLAB_BYTES - within);
      let size = CHUNK_BYTES - offset;
      for (; size < most && this.next(chunk) === chunk + 1; chunk++) size += CHUNK_BYTES;
      size = Math.min(size, most);
      visit(Buffer.from(this.slabs[Math.floor(address / SLAB_BYTES)], within, size), done);
      done += size;
    }
  }
}

/** `set` copies shared memory a word at a time, or a byte at a time if the sides are not aligned alike. This does not. */
export function copyShared(from: Uint8Array, to: Buffer): Buffer {
  return to.fill(from, 0, from.length);
}

function chunksFor(length: number): number {
  return length === 0 ? 0 : Math.ceil((LEAD_BYTES + length) / CHUNK_BYTES);
}
