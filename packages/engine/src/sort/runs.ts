/** A run is a spill file of sorted rows, each as its 8-byte prefix, its length and its bytes. */
import { type Bytes, copyBytes, NO_BYTES } from "../data/bytes.js";
import { LENGTH_BYTES } from "../data/rows.js";
import { FrameReader } from "../storage/block-format.js";
import { FrameBuilder, frameOptions } from "../storage/record-frames.js";
import type { ScratchFile } from "../storage/scratch-files.js";
import type { TaskContext } from "../task/task-context.js";
import type { RowCursor } from "./merge.js";
import { lengthOf } from "./row-order.js";

const PREFIX_BYTES = 8;

export class RunWriter {
  private readonly file: ScratchFile;
  private readonly frames: FrameBuilder;

  constructor(file: ScratchFile, task: TaskContext) {
    const options = frameOptions(task.settings, task.settings["spark.shuffle.spill.compress"]);
    this.file = file;
    this.frames = new FrameBuilder(options, (frame) => {
      task.throwIfCancelled();
      file.write(frame);
    });
  }

  add(bytes: Bytes, row: number, high: number, low: number): void {
    const record = LENGTH_BYTES + lengthOf(bytes, row);
    const at = this.frames.reserve(PREFIX_BYTES + record);
    const target = this.frames.raw.bytes;
    target.view.setInt32(at, high);
    target.view.setInt32(at + 4, low);
    copyBytes(bytes, row - LENGTH_BYTES, target, at + PREFIX_BYTES, record);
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

export class RunCursor implements RowCursor {
  bytes = NO_BYTES;
  start = 0;
  high = 0;
  low = 0;
  private end = 0;
  private readonly frames: FrameReader;

  constructor(file: ScratchFile) {
    this.frames = new FrameReader(file.source());
  }

  next(): boolean {
    if (this.end === this.bytes.length) {
      this.bytes = this.frames.next() ?? NO_BYTES;
      this.end = 0;
      if (this.bytes === NO_BYTES) return false;
    }
    const { bytes, end } = this;
    this.high = bytes.view.getInt32(end);
    this.low = bytes.view.getInt32(end + 4);
    this.start = end + PREFIX_BYTES + LENGTH_BYTES;
    this.end = this.start + lengthOf(bytes, this.start);
    return true;
  }
}
