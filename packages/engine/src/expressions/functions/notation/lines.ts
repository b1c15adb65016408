/** The text that the JSON and CSV scanners read: a stretch of a file, or one value of a column. */
import { isLineEnd } from "../../../core/common/ascii.js";
import type { SparkError } from "../../../core/common/errors.js";
import { NO_BYTES } from "../../../core/data/bytes.js";
import type { Malformed } from "./malformed.js";

/** Parsers read whole words, and so a little past the last line. */
export const PADDING = 32;

/** Finds the next occurrence of a byte, and remembers it so that no stretch is searched twice. */
export class ByteFinder {
  private lines = NO_BYTES.u8;
  private from = 0;
  private found = -1;

  constructor(private readonly byte: number) {}

  /** The length of `lines` if there is none. */
  next(lines: Buffer, at: number): number {
    if (lines !== this.lines) {
      this.lines = lines;
      this.found = -1;
    }
    if (at > this.found || at < this.from) {
      const found = lines.indexOf(this.byte, at);
      this.from = at;
      this.found = found < 0 ? lines.length : found;
    }
    return this.found;
  }
}

/**
 * Whole lines of valid UTF-8, from `start` up to `end`, in one reused buffer. The last byte is always a line end, so
 * a parser's loops need no other bound. Strings are never copied out: vectors borrow `bytes`.
 *
 * The buffer's second half mirrors the first. A string with escapes is rewritten there, at its own offset plus
 * `mirror`, which leaves the line as it was for error messages and `_corrupt_record`.
 */
export abstract class Lines {
  bytes = NO_BYTES;
  /** Unset after each change of the text, since a finder remembers what it found in the old view. */
  protected view: Buffer | undefined = undefined;
  mirror = 0;
  start = 0;
  end = 0;
  /** Where the buffer's first byte lies in the whole text. */
  offset = 0;

  /** The bytes up to `end`. A view costs as much as parsing a short record, so it is made on demand. */
  get lines(): Buffer {
    this.view ??= this.bytes.u8.subarray(0, this.end);
    return this.view;
  }

  text(start: number, end: number): string {
    return this.bytes.u8.toString("utf8", start, end);
  }

  /** The position of the line end at or after `at`. */
  lineEnd(at: number): number {
    const { u8 } = this.bytes;
    let end = at;
    while (!isLineEnd(u8[end])) end++;
    return end;
  }

  /** The error for a fault at a position in `bytes`. */
  abstract failure(fault: Malformed, errorClass?: string): SparkError;
}
