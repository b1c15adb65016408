/** Rows in and out of frames: what shuffles and task results are made of. */

import type { Settings } from "../../core/config/settings.js";
import type { Batches } from "../../core/data/batch.js";
import { BATCH_BYTES, BATCH_ROWS, type Batch } from "../../core/data/batch.js";
import { ByteSink, Bytes, copyBytes } from "../../core/data/bytes.js";
import { findRecords, fixedRowBytes, LENGTH_BYTES, RowDecoder, Rows } from "../../core/data/rows.js";
import type { DataType } from "../../core/data/types.js";
import { END_OF_STREAM, encodeFrame, FrameReader, type FrameSource } from "./block-format.js";

export interface FrameOptions {
  readonly compress: boolean;
  readonly frameBytes: number;
  /** Where frames are put, if not in buffers of their own. */
  readonly allocate?: (length: number) => Buffer;
}

export function frameOptions(settings: Settings, compress: boolean): FrameOptions {
  return { compress, frameBytes: settings["spark.io.compression.lz4.blockSize"] };
}

/** Gathers records until they fill a frame, and hands each frame to `emit`. */
export class FrameBuilder {
  readonly raw: ByteSink;
  private readonly frameBytes: number;

  constructor(
    private readonly options: FrameOptions,
    protected readonly emit: (frame: Buffer) => void,
    raw = new ByteSink(),
  ) {
    this.frameBytes = options.frameBytes;
    this.raw = raw;
  }

  /** Returns where in `raw.bytes` to put a record of this length. */
  reserve(length: number): number {
    if (this.raw.size + length > this.frameBytes) this.flush();
    return this.raw.reserve(length);
  }

  addRow(rows: Rows, row: number): void {
    const length = LENGTH_BYTES + rows.lengths[row];
    const at = this.reserve(length);
    copyBytes(rows.bytes, rows.starts[row] - LENGTH_BYTES, this.raw.bytes, at, length);
  }

  endStream(): void {
    this.flush();
    this.emit(END_OF_STREAM);
  }

  protected pack(raw: Uint8Array): void {
    this.emit(encodeFrame(raw, this.options.compress, this.options.allocate));
  }

  protected flush(): void {
    if (this.raw.size === 0) return;
    this.pack(this.raw.bytes.subarray(0, this.raw.size));
    this.raw.size = 0;
  }
}

/** The rows in these sources. A frame has too few for a batch, so several go together. */
export function* readRowFrames(sources: Iterable<FrameSource>, types: readonly DataType[]): Batches {
  const [decoder, rows, records] = [new RowDecoder(types), new Rows(), new ByteSink()];
  const enough = Math.min(BATCH_BYTES / 2, BATCH_ROWS * fixedRowBytes(types.length));
  function batch(): Batch {
    findRecords(new Bytes(records.bytes.buffer, 0, records.size), types.length, rows);
    records.size = 0;
    return decoder.decode(rows);
  }
  let reader: FrameReader | undefined;
  for (const source of sources) {
    reader ??= new FrameReader(source);
    reader.open(source);
    while (reader.appendNext(records)) if (records.size >= enough) yield batch();
  }
  if (records.size > 0) yield batch();
}
