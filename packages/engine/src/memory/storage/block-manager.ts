import { SparkError } from "../../core/common/errors.js";
import { MiB } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import { ByteSink, type Bytes } from "../../core/data/bytes.js";
import type { Journal } from "../../core/events/journal.js";
import { StorageLevel } from "../../core/plan/storage-level.js";
import type { HeapUse, UntrackedHeap } from "../untracked.js";
import { type Chain, emptyChain } from "./arena.js";
import { damaged, encodeFrame, FrameReader, type FrameSource, type PartsLoader, streamedSize } from "./block-format.js";
import { blockName } from "./block-table.js";
import { modeOf } from "./eviction.js";
import { type MemoryStore, type PinnedBlock, piecesOf } from "./memory-store.js";
import { type StoredBlock, Unrolling } from "./unrolling.js";

/** A block is a list of elements, such as column batches. Each is valid until the next. */
export type Elements = Generator<Bytes, void, void>;

export interface BlockRequest extends StoredBlock {
  /** What Spark would charge for an element, and for the block that holds that many. */
  sizeOfElement(element: Bytes): number;
  sizeOfList(elements: number): number;
  /** For a reader that uses only some of each element, such as two of its columns. */
  readonly loadParts?: PartsLoader;
}

/** An attempt to keep a block in memory that ran out of room. It still holds its reservation. */
interface Unfinished {
  /** The elements that were taken, then the rest. */
  readonly elements: Elements;
  readonly release: () => void;
}

/** Unrolling looks at a block's size only after every 16 elements. Until then they are on the heap unasked. */
const UNRESERVED_ELEMENTS: HeapUse = {
  name: "cached batches that are not yet reserved",
  advice: ["Lower spark.sql.inMemoryColumnarStorage.batchSize, or cache at DISK_ONLY."],
};

const MOST_REUSED_BYTES = 8 * MiB;
const lastFrame = new ByteSink();

/** For a frame that is copied on before the next is made. */
function roomForOneFrame(length: number): Buffer {
  if (length > MOST_REUSED_BYTES) return Buffer.allocUnsafe(length);
  lastFrame.size = 0;
  lastFrame.reserve(length);
  return lastFrame.bytes.u8.subarray(0, length);
}

/**
 * Access to the cache: memory first, then disk, then computing the block and trying to keep it. Spark's BlockManager
 * serves a whole executor and fetches from others; this one serves one task, which runs where its block is.
 */
export class BlockManager {
  constructor(
    private readonly store: MemoryStore,
    private readonly settings: Settings,
    private readonly journal: Journal,
    private readonly heap: UntrackedHeap,
  ) {}

  *getOrCompute(block: BlockRequest, compute: () => Elements): Elements {
    const { store, journal } = this;
    const { level } = block;
    const pinned = store.pin(block);
    if (pinned) return yield* readPinned(pinned, block);
    if (level.useDisk && store.disk.find(block)) return yield* this.readFromDisk(block);

    let elements = compute();
    let release = (): void => {};
    try {
      if (level.useMemory) {
        const outcome = this.unroll(block, elements, true);
        if ("unpin" in outcome) return yield* readPinned(outcome, block);
        ({ elements, release } = outcome);
      }
      // Failing to cache never fails a task: it carries on with the rows, or sends the whole block to disk.
      if (!level.useDisk) return yield* elements;
      const diskBytes = store.disk.write(block, this.framesOf(elements, this.settings["spark.rdd.compress"]));
      store.announce(block, StorageLevel.DISK_ONLY, 0, diskBytes, journal);
    } finally {
      release();
    }
    yield* this.readFromDisk(block);
  }

  /**
   * Charges storage for a broadcast, once on each executor, and keeps it from eviction until the result is called.
   * Spark unrolls it as a block of one element, so for a moment it needs half as much again, and evicts for that.
   */
  holdBroadcast(id: number, size: number, piecesSize = 0): () => void {
    const { store } = this;
    const block = { dataset: -id, partition: 0, level: StorageLevel.MEMORY_AND_DISK };
    const pinned = store.ledger.monitor.locked(() => {
      const present = store.pin(block);
      if (present) return present;
      const unrolling = new Unrolling(block, store, this.settings, this.journal);
      const fits = unrolling.begin() && unrolling.grow(() => size) && unrolling.finish(size + piecesSize);
      const added = fits ? store.commit(block, block.level, unrolling.size, emptyChain()) : undefined;
      if (!added) unrolling.release();
      return added;
    });
    return () => pinned?.unpin();
  }

  /** A block on disk moves back into memory if it fits now. As in Spark, that move is not reported. */
  private *readFromDisk(block: BlockRequest): Elements {
    const source = this.store.disk.find(block);
    let release = (): void => {};
    try {
      if (!source) throw damaged(blockName(block), "its file is gone");
      if (!block.level.useMemory) return yield* elementsOf(source);
      const outcome = block.level.deserialized
        ? this.unroll(block, elementsOf(source), false)
        : this.load(block, source);
      if (!outcome) return yield* elementsOf(source);
      if ("unpin" in outcome) return yield* readPinned(outcome, block);
      release = outcome.release;
      yield* outcome.elements;
    } catch (error) {
      // The task's next attempt must compute the block again.
      if (error instanceof SparkError && error.errorClass === "DAMAGED_TEMPORARY_FILE") this.store.disk.remove(block);
      throw error;
    } finally {
      release();
    }
  }

  /** A serialized block's size is known beforehand, so it needs no unrolling. */
  private load(block: BlockRequest, source: FrameSource): PinnedBlock | undefined {
    const { store } = this;
    if (!store.reserve(block, modeOf(block.level), source.length, this.journal)) return undefined;
    const chain = emptyChain();
    let pinned: PinnedBlock | undefined;
    try {
      for (const _ of elementsOf(source)); // Checks every frame, since nothing repairs a bad block in memory.
      for (const piece of piecesOf(source)) if (!store.arena.append(chain, piece)) return undefined;
      pinned = store.commit(block, block.level, source.length, chain);
      return pinned;
    } finally {
      if (!pinned) this.discard(block, chain, source.length);
    }
  }

  /** Stores elements as they come, for as long as the reservation keeps up. */
  private unroll(block: BlockRequest, elements: Elements, isNew: boolean): PinnedBlock | Unfinished {
    const { store, settings, journal } = this;
    const { level } = block;
    const compress = !level.deserialized && settings["spark.rdd.compress"];
    const unrolling = new Unrolling(block, store, settings, journal);
    const chain = emptyChain();
    let [size, count] = [0, 0];
    const holdUnreserved = this.heap.open(UNRESERVED_ELEMENTS);
    const release = (): void => {
      holdUnreserved(0);
      store.arena.free(chain);
      Object.assign(chain, emptyChain());
      unrolling.release();
    };
    const giveUp = (unstored?: Bytes): Unfinished => {
      if (isNew) unrolling.recordMisfit(size);
      const taken = store.arena.source(blockName(block), chain);
      return { elements: resume(elementsOf(taken), release, unstored, elements), release };
    };

    try {
      if (!unrolling.begin()) return giveUp();
      for (let next = elements.next(); !next.done; next = elements.next()) {
        const frame = encodeFrame(next.value.u8, compress, roomForOneFrame);
        if (!store.arena.append(chain, frame)) return giveUp(next.value);
        size += compress
          ? streamedSize(next.value.u8, settings["spark.io.compression.lz4.blockSize"])
          : block.sizeOfElement(next.value);
        count++;
        const fits = unrolling.grow(() => size);
        holdUnreserved(Math.max(0, size - unrolling.reserved));
        if (!fits) return giveUp();
      }
      size += block.sizeOfList(count);
      if (!unrolling.finish(size)) return giveUp();
      holdUnreserved(0);
    } catch (error) {
      release();
      elements.return();
      throw error;
    }
    const pinned = store.commit(block, level, size, chain);
    if (!pinned) return giveUp();
    if (isNew) store.announce(block, { ...level, useDisk: false }, size, 0, journal);
    return pinned;
  }

  private discard(block: BlockRequest, chain: Chain, reserved: number): void {
    this.store.arena.free(chain);
    this.store.ledger.releaseStorage(modeOf(block.level), reserved);
  }

  private *framesOf(elements: Elements, compress: boolean): Generator<Buffer, void, void> {
    for (const element of elements) yield encodeFrame(element.u8, compress, roomForOneFrame);
  }
}

function* elementsOf(source: FrameSource, loadParts?: PartsLoader): Elements {
  const reader = new FrameReader(source);
  for (let element = reader.next(loadParts); element; element = reader.next(loadParts)) yield element;
}

function* readPinned(block: PinnedBlock, { loadParts }: BlockRequest): Elements {
  try {
    yield* elementsOf(block.source, loadParts);
  } finally {
    block.unpin();
  }
}

/** The reservation of a failed unroll lasts until the elements that it holds have been used. */
function* resume(taken: Elements, release: () => void, unstored: Bytes | undefined, rest: Elements): Elements {
  try {
    yield* taken;
    release();
    if (unstored) yield unstored;
    yield* rest;
  } finally {
    rest.return();
  }
}
