/**
 * Lends idle cores to a task that spills. The task puts the contents of its frames in a ring of shared cells, and
 * threads that have no task compress them. The task takes the frames out in order, so its file is the same with or
 * without help, and the ledger hears nothing of it. Spark has nothing like this.
 */
import { KiB } from "../../core/common/units.js";
import { copyShared } from "./arena.js";
import { encodeFrame } from "./block-format.js";

const CELLS = 32;
const MOST_RAW_BYTES = 64 * KiB;
/** A frame replaces its contents, and is longer only by its header. */
const CELL_BYTES = MOST_RAW_BYTES + KiB;
const [EMPTY, WAITING, TAKEN, PACKED] = [0, 1, 2, 3];
/** The words that threads share: two for the ring, two for each cell, and one for each task slot. */
const [IS_CLAIMED, HELPERS, STATES] = [0, 1, 2];
const LENGTHS = STATES + CELLS;
const IS_RECALLED = LENGTHS + CELLS;
/** Waking a helper would cost the task as much as a frame does, so a helper looks for work by itself. */
const PAUSE_MS = 0.05;

export class PackingQueue {
  private readonly cells: Buffer;
  private readonly words: Int32Array;
  /** The task's own counts of the frames that it has put in and taken out. */
  private added = 0;
  private removed = 0;

  static allocate(slots: number): SharedArrayBuffer {
    return new SharedArrayBuffer(CELLS * CELL_BYTES + 4 * (IS_RECALLED + slots));
  }

  constructor(buffer: SharedArrayBuffer) {
    this.cells = Buffer.from(buffer, 0, CELLS * CELL_BYTES);
    this.words = new Int32Array(buffer, CELLS * CELL_BYTES);
  }

  get isClaimed(): boolean {
    return Atomics.load(this.words, IS_CLAIMED) === 1;
  }

  /** One task at a time has the ring. */
  claim(): boolean {
    return Atomics.compareExchange(this.words, IS_CLAIMED, 0, 1) === 0;
  }

  /** Drops the frames that are still in the ring. */
  release(): void {
    this.drain(() => {});
    Atomics.store(this.words, IS_CLAIMED, 0);
  }

  /** `emit` gets the frames in order, each now or in a later call. */
  add(raw: Uint8Array, emit: (frame: Buffer) => void): void {
    if (raw.length > MOST_RAW_BYTES || Atomics.load(this.words, HELPERS) === 0) {
      this.drain(emit);
      emit(encodeFrame(raw, true));
      return;
    }
    if (this.added - this.removed === CELLS) emit(this.remove());
    const cell = this.added++ % CELLS;
    copyShared(raw, this.bytesOf(cell, raw.length));
    this.words[LENGTHS + cell] = raw.length;
    Atomics.store(this.words, STATES + cell, WAITING);
  }

  drain(emit: (frame: Buffer) => void): void {
    while (this.removed < this.added) emit(this.remove());
  }

  /** An idle thread's side. It returns when the ring is released, or its slot is recalled for a task. */
  help(slot: number): void {
    const { words } = this;
    Atomics.add(words, HELPERS, 1);
    for (let cell = 0; this.isClaimed && Atomics.load(words, IS_RECALLED + slot) === 0; ) {
      const packed = this.packOne(cell, 1);
      if (packed === undefined) Atomics.wait(words, IS_RECALLED + slot, 0, PAUSE_MS);
      else cell = packed;
    }
    Atomics.sub(words, HELPERS, 1);
  }

  setRecalled(slot: number, isRecalled: boolean): void {
    Atomics.store(this.words, IS_RECALLED + slot, Number(isRecalled));
    Atomics.notify(this.words, IS_RECALLED + slot);
  }

  /** While the oldest frame is not ready, the task packs too. It starts from the newest, which its cache still has. */
  private remove(): Buffer {
    const { words } = this;
    const cell = this.removed++ % CELLS;
    while (Atomics.load(words, STATES + cell) !== PACKED) {
      if (this.packOne(this.added - 1, CELLS - 1) === undefined) Atomics.wait(words, STATES + cell, TAKEN);
    }
    const frame = this.bytesOf(cell, words[LENGTHS + cell]);
    Atomics.store(words, STATES + cell, EMPTY);
    return copyShared(frame, Buffer.allocUnsafe(frame.length));
  }

  /** Packs the first waiting cell that steps of this size meet, and returns it. */
  private packOne(first: number, step: number): number | undefined {
    const { words } = this;
    for (let tried = 0; tried < CELLS; tried++) {
      const cell = (first + tried * step) % CELLS;
      if (Atomics.compareExchange(words, STATES + cell, WAITING, TAKEN) !== WAITING) continue;
      const frame = encodeFrame(this.bytesOf(cell, words[LENGTHS + cell]), true);
      copyShared(frame, this.bytesOf(cell, frame.length));
      words[LENGTHS + cell] = frame.length;
      Atomics.store(words, STATES + cell, PACKED);
      Atomics.notify(words, STATES + cell);
      return cell;
    }
    return undefined;
  }

  private bytesOf(cell: number, length: number): Buffer {
    return this.cells.subarray(cell * CELL_BYTES, cell * CELL_BYTES + length);
  }
}
