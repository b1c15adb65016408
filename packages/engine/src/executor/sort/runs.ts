/**
 * A run is a spill file of sorted rows, each as its length, its 8-byte prefix and its bytes. The layout is Spark's,
 * down to the order of the first two: short rows can compress a third better or worse in another.
 */

import { type Bytes, copyBytes, NO_BYTES } from "../../core/data/bytes.js";
import { LENGTH_BYTES } from "../../core/data/rows.js";
import { FrameReader } from "../../memory/storage/block-format.js";
import type { PackingQueue } from "../../memory/storage/packing-queue.js";
import type { FrameOptions } from "../../memory/storage/record-frames.js";
import { FrameBuilder, frameOptions } from "../../memory/storage/record-frames.js";
import type { ScratchFile } from "../../memory/storage/scratch-files.js";
import type { TaskContext } from "../task/task-context.js";
import type { ComputedKeys } from "./computed-keys.js";
import { loadPrefix, type RowCursor } from "./merge.js";
import { FieldOrder, lengthOf, type RowOrder } from "./row-order.js";

const HEADER_BYTES = LENGTH_BYTES + 8;

/** How a run's rows are sorted. Computed keys are left out of the file. */
export interface RunFormat {
  readonly order: RowOrder;
  readonly computed?: ComputedKeys;
}

/** Spark's prefix of a string is its first 8 bytes, and ours is not. The file has Spark's, and a reader makes ours again. */
function textOrderOf({ order }: RunFormat): FieldOrder | undefined {
  return order instanceof FieldOrder && order.keys[0]?.isText ? order : undefined;
}

/** Has idle threads compress its frames. */
class HelpedFrames extends FrameBuilder {
  constructor(
    options: FrameOptions,
    emit: (frame: Buffer) => void,
    private readonly queue: PackingQueue,
  ) {
    super(options, emit);
  }

  override endStream(): void {
    this.flush();
    this.queue.drain(this.emit);
    super.endStream();
  }

  protected override pack(raw: Uint8Array): void {
    this.queue.add(raw, this.emit);
  }
}

export class RunWriter {
  private readonly frames: FrameBuilder;
  private readonly textOrder: FieldOrder | undefined;
  private readonly computed: ComputedKeys | undefined;

  constructor(
    private readonly file: ScratchFile,
    format: RunFormat,
    task: TaskContext,
    queue?: PackingQueue,
  ) {
    const options = frameOptions(task.settings, task.settings["spark.shuffle.spill.compress"]);
    this.textOrder = textOrderOf(format);
    this.computed = format.computed;
    const emit = (frame: Buffer): void => {
      task.throwIfCancelled();
      file.write(frame);
    };
    this.frames = queue && options.compress ? new HelpedFrames(options, emit, queue) : new FrameBuilder(options, emit);
  }

  add(bytes: Bytes, row: number, high: number, low: number): void {
    const { computed, textOrder } = this;
    const length = computed ? computed.lengthWithout(bytes, row) : lengthOf(bytes, row);
    const at = this.frames.reserve(HEADER_BYTES + length);
    const target = this.frames.raw.bytes;
    target.view.setInt32(at, length);
    if (textOrder) {
      textOrder.copyLeadingText(bytes, row, target.words, (at + LENGTH_BYTES) >> 2);
    } else {
      target.view.setInt32(at + 4, high);
      target.view.setInt32(at + 8, low);
    }
    if (computed) computed.copyWithout(bytes, row, target, at + HEADER_BYTES, length);
    else copyBytes(bytes, row, target, at + HEADER_BYTES, length);
  }

  addRest(rows: RowCursor): void {
    while (rows.next()) this.add(rows.bytes, rows.start, rows.high, rows.low);
  }

  /** Returns the file's size. */
  finish(): number {
    this.frames.endStream();
    this.file.flush();
    return this.file.length;
  }
}

export function readRun(file: ScratchFile, format: RunFormat): RowCursor {
  const { computed, order } = format;
  return computed ? computed.restore(new RunCursor(file), order) : new RunCursor(file, textOrderOf(format));
}

class RunCursor implements RowCursor {
  bytes = NO_BYTES;
  start = 0;
  high = 0;
  low = 0;
  private end = 0;
  private readonly frames: FrameReader;
  private readonly textOrder: FieldOrder | undefined;

  constructor(file: ScratchFile, textOrder?: FieldOrder) {
    this.frames = new FrameReader(file.source());
    this.textOrder = textOrder;
  }

  next(): boolean {
    if (this.end === this.bytes.length) {
      this.bytes = this.frames.next() ?? NO_BYTES;
      this.end = 0;
      if (this.bytes === NO_BYTES) return false;
    }
    const { bytes, end } = this;
    const length = bytes.view.getInt32(end);
    this.start = end + HEADER_BYTES;
    this.end = this.start + length;
    if (this.textOrder) {
      loadPrefix(this, this.textOrder);
    } else {
      this.high = bytes.view.getInt32(end + 4);
      this.low = bytes.view.getInt32(end + 8);
    }
    // A cursor's row lies behind its length, which takes the place of the prefix's end.
    bytes.words[(this.start - LENGTH_BYTES) >> 2] = length;
    return true;
  }
}
