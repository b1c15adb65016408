import { LF } from "../../../core/common/ascii.js";
import { type SparkError, sparkError } from "../../../core/common/errors.js";
import { Bytes, copyBytes, type Slice } from "../../../core/data/bytes.js";
import { Lines, PADDING } from "../notation/lines.js";
import type { Malformed } from "../notation/malformed.js";

/** One value of a column as a line of text, so that the scanners of files can read it. */
export class ValueLines extends Lines {
  load({ bytes, start, length }: Slice): this {
    if (length >= this.mirror) {
      this.mirror = 2 * length + PADDING;
      this.bytes = Bytes.allocate(2 * this.mirror + PADDING);
    }
    this.offset += this.end;
    copyBytes(bytes, start, this.bytes, 0, length);
    this.bytes.u8[length] = LF;
    this.end = length + 1;
    this.view = undefined;
    return this;
  }

  failure({ cause }: Malformed): SparkError {
    const reason = `A record is malformed: ${cause}.`;
    const hint = "The mode PERMISSIVE gives nulls for what cannot be read.";
    return sparkError("SparkException", "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", reason, hint);
  }
}
