/** The stretch of a text file that is being parsed. */

import { isUtf8 } from "node:buffer";
import { isLineEnd, LF } from "../../core/common/ascii.js";
import type { SparkError } from "../../core/common/errors.js";
import { formatBytes, KiB, MiB } from "../../core/common/units.js";
import { Bytes } from "../../core/data/bytes.js";
import type { DataFile, FileOptions } from "../../core/plan/files.js";
import { Lines, PADDING } from "../../expressions/functions/notation/lines.js";
import { Malformed } from "../../expressions/functions/notation/malformed.js";
import type { ReadCounts } from "../format.js";
import { failureAt } from "./failure.js";
import { type Input, isPlainText, openText } from "./input.js";

/** Small enough to stay in the processor's cache between the read and the parse. */
const WINDOW_BYTES = 256 * KiB;
const MAX_RECORD_BYTES = 64 * MiB;
/** The position after the last line end from `from` up to `to`, or `from` if there is none. */
function lastLineEnd(u8: Buffer, from: number, to: number): number {
  let end = to;
  while (end > from && !isLineEnd(u8[end - 1])) end--;
  return end;
}

export class TextWindow extends Lines {
  private readonly input: Input;
  private filled = 0;
  private ended = false;

  constructor(
    readonly file: DataFile,
    private readonly options: FileOptions,
    start: number,
    end: number,
    counts?: ReadCounts,
    rewrite = (input: Input): Input => input,
  ) {
    super();
    this.offset = start;
    const isSmall = isPlainText(file.path, options) && end - start < WINDOW_BYTES;
    this.mirror = isSmall ? end - start + 2 : WINDOW_BYTES;
    this.bytes = Bytes.allocate(2 * this.mirror + PADDING);
    this.input = rewrite(openText(file, options, start, end, counts));
  }

  /** Drops the text before `from` and adds more lines. False if there are no more; `start` to `end` is then what was kept. */
  advance(from = this.end): boolean {
    this.bytes.u8.copyWithin(0, from, this.filled);
    this.offset += from;
    this.filled -= from;
    const kept = this.end - from;
    this.end = kept;
    while (this.end === kept && !this.ended) this.readMore();
    this.view = undefined;
    const hasByteOrderMark = this.offset === 0 && this.lines.toString("utf8", 0, 3) === "\ufeff";
    this.start = hasByteOrderMark ? 3 : 0;
    if (!isUtf8(this.lines)) throw this.encodingError();
    return this.end > kept;
  }

  close(): void {
    this.input.close();
  }

  failure({ at, cause, hint }: Malformed, errorClass?: string): SparkError {
    return failureAt(this.file, this.options, new Malformed(this.offset + at, cause, hint), errorClass);
  }

  private readMore(): void {
    if (this.filled > this.mirror / 2 && this.mirror < MAX_RECORD_BYTES) this.grow();
    if (this.filled === this.mirror) {
      const hint = "Look for a quote that is never closed. For a JSON array, set multiLine to true.";
      const cause = `this record is longer than the limit of ${formatBytes(MAX_RECORD_BYTES)}`;
      throw this.failure(new Malformed(0, cause, hint), "RECORD_TOO_LONG");
    }
    const { u8 } = this.bytes;
    const before = this.filled;
    // Filling the buffer, however little each read gives, keeps the retries of a long record few.
    while (this.filled < this.mirror && !this.ended) {
      const count = this.input.read(u8, this.filled, this.mirror - this.filled);
      this.filled += count;
      this.ended = count === 0;
    }
    if (this.ended && this.filled > this.end && u8[this.filled - 1] !== LF) u8[this.filled++] = LF;
    const end = lastLineEnd(u8, before, this.filled);
    if (end > before) this.end = end;
  }

  private grow(): void {
    this.mirror = Math.min(2 * this.mirror, MAX_RECORD_BYTES);
    const grown = Bytes.allocate(2 * this.mirror + PADDING);
    this.bytes.u8.copy(grown.u8, 0, 0, this.filled);
    this.bytes = grown;
  }

  private encodingError(): SparkError {
    const repaired = Buffer.from(this.lines.toString());
    const at = this.lines.findIndex((byte, index) => byte !== repaired[index]);
    const hint = "If the file is text, set the option encoding, for example to windows-1252 or UTF-16LE.";
    return this.failure(new Malformed(at, "the text is not UTF-8", hint), "MALFORMED_CHARACTER_CODING");
  }
}
