/** Collects the text of a file that is being written, and sends it on in pieces. */

import { isUtf8 } from "node:buffer";
import { gzipSync } from "node:zlib";
import { oneOf, type Parser } from "../../core/config/parsers.js";
import { BATCH_BYTES, type Batch } from "../../core/data/batch.js";
import type { FileOptions } from "../../core/plan/files.js";
import { option } from "../../expressions/functions/notation/options.js";
import { TextSink } from "../../expressions/functions/notation/sink.js";
import type { BatchWriter } from "../format.js";
import type { OutputFile } from "../writing/output-file.js";
import { encoderFor, encodingOf } from "./encodings.js";

/** A reader takes all three, whichever is named. */
export const LINE_END: Parser<string> = {
  ...oneOf("\n", "\r\n", "\r"),
  expected: "a line feed, a carriage return or both",
};

/** The function ends a line as the option `lineSep` says. */
export function lineEnder(options: FileOptions): (out: TextSink) => void {
  const [first, second] = Buffer.from(option(options, "lineSep", LINE_END) ?? "\n");
  return (out) => {
    out.byte(first);
    if (second) out.byte(second);
  };
}

const GZIP_CLASS = "org.apache.hadoop.io.compress.GzipCodec";

function isZipped(options: FileOptions): boolean {
  const name = options.compression === undefined ? "codec" : "compression";
  return /gzip/i.test(option(options, name, oneOf("none", "uncompressed", "gzip", GZIP_CLASS)) ?? "");
}

export function textExtension(format: string, options: FileOptions): string {
  encodingOf(options);
  lineEnder(options);
  return `.${format}${isZipped(options) ? ".gz" : ""}`;
}

/** `printerOf` gives the function that prints a row of that batch, without its line end. */
export function textWriter(
  file: OutputFile,
  options: FileOptions,
  printerOf: (batch: Batch) => (out: TextSink, row: number) => void,
  out = new TextSink(),
): BatchWriter {
  const zipped = isZipped(options);
  const encoding = encodingOf(options);
  const encode = encoding && encoderFor(encoding);
  const endLine = lineEnder(options);
  function flush(): void {
    const raw = out.bytes.u8.subarray(0, out.size);
    // A cast from binary can put anything in a string. As on Spark, what is not UTF-8 becomes U+FFFD.
    const utf8 = isUtf8(raw) ? raw : Buffer.from(raw.toString());
    const text = encode ? encode(utf8.toString()) : utf8;
    // A gzip file may be a series of members, so each piece is zipped on its own.
    file.write(zipped ? gzipSync(text) : text);
    out.size = 0;
  }
  return {
    write(batch): void {
      const print = printerOf(batch);
      for (let row = 0; row < batch.count; row++) {
        if (out.size >= BATCH_BYTES) flush();
        print(out, row);
        endLine(out);
      }
    },
    finish: flush,
  };
}
